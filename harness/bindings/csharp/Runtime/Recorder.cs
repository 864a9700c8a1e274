using System;
using System.Globalization;
using System.Runtime.InteropServices;

namespace Sametick
{
    /// <summary>Set either <see cref="Path"/> or <see cref="RingBytes"/>.</summary>
    public sealed class RecorderOptions
    {
        /// <summary>The name under which `replay` will look for the simulation.</summary>
        public string Simulation { get; set; } = "game";

        /// <summary>Write the whole trace here.</summary>
        public string Path { get; set; }

        /// <summary>Keep as many of the last ticks as fit in this, for <see cref="Recorder.Dump"/>.</summary>
        public uint RingBytes { get; set; }

        /// <summary>The match's seed, for `replay`.</summary>
        public ulong Seed { get; set; }

        /// <summary>Ticks in a second.</summary>
        public uint TickRate { get; set; } = 60;

        /// <summary>Keep inputs and digests, but no state.</summary>
        public bool DigestsOnly { get; set; }

        /// <summary>How many ticks may be unconfirmed. With 0, each is confirmed as it ends.</summary>
        public uint RollbackTicks { get; set; }
    }

    /// <summary>
    /// Records a game from its own loop, on one thread at a time. A tick allocates nothing, unless the state has grown
    /// or holds something that is spelled out as text. A call that fails throws a <see cref="SametickException"/>.
    /// </summary>
    public sealed unsafe class Recorder : IDisposable
    {
        private readonly State state = new State();
        private IntPtr handle;
        private bool hasFailed;

        /// <summary>Creates or empties the file, if the options name one.</summary>
        public Recorder(RecorderOptions options)
        {
            fixed (byte* simulation = Native.Utf8(options.Simulation), path = Native.Utf8(options.Path), build = Native.Utf8(Native.Build))
            {
                var native = new Native.RecorderOptions
                {
                    StructSize = (UIntPtr)sizeof(Native.RecorderOptions),
                    Simulation = simulation,
                    Path = options.Path == null ? null : path,
                    RingBytes = (UIntPtr)options.RingBytes,
                    Seed = options.Seed,
                    TickRate = options.TickRate,
                    Detail = options.DigestsOnly ? 1u : 0u,
                    RollbackTicks = options.RollbackTicks,
                    Build = build,
                };
                handle = Native.Check(Native.sametick_recorder_open(&native));
            }
            Schema = new Schema(Native.sametick_recorder_schema(handle));
        }

        /// <summary>Declare components and inputs here, before the first tick.</summary>
        public Schema Schema { get; }

        /// <summary>Whether a replay could start at the open tick, so that the game should call <see cref="WriteSave"/>.</summary>
        public bool WantsSave => Native.sametick_recorder_wants_save(Handle) != 0;

        private IntPtr Handle => handle != IntPtr.Zero ? handle : throw new ObjectDisposedException(nameof(Recorder));

        /// <summary>Records a parameter of the match, for `replay`. Only before the first tick.</summary>
        public void Param(string name, IConvertible value)
        {
            string text = value is bool ? ((bool)value ? "true" : "false") : value is double ? ((double)value).ToString("G17", CultureInfo.InvariantCulture) : value.ToString(CultureInfo.InvariantCulture);
            Check(Native.sametick_recorder_param(Handle, Native.Utf8(name), Native.Utf8(text)));
        }

        /// <summary>Opens a tick. Tick 0 is the state after set-up. Fails if a tick was left out.</summary>
        public State Begin(ulong tick)
        {
            state.Handle = Native.sametick_recorder_begin(Handle, tick);
            Check(state.Handle == IntPtr.Zero ? -1 : 0);
            return state;
        }

        /// <summary>Records a player's input for the open tick.</summary>
        public void Input(Input<bool> input, int player, bool value) =>
            Check(Native.sametick_recorder_input_int(Handle, input.Handle, (uint)player, value ? 1 : 0));

        /// <summary>Records a player's input for the open tick.</summary>
        public void Input(Input<long> input, int player, long value) =>
            Check(Native.sametick_recorder_input_int(Handle, input.Handle, (uint)player, value));

        /// <summary>Records a player's input for the open tick.</summary>
        public void Input(Input<double> input, int player, double value) =>
            Check(Native.sametick_recorder_input_f64(Handle, input.Handle, (uint)player, value));

        /// <summary>Records a player's input for the open tick.</summary>
        public void Input(Input<byte[]> input, int player, ReadOnlySpan<byte> value)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(value))
            {
                Check(Native.sametick_recorder_input_bytes(Handle, input.Handle, (uint)player, data, (UIntPtr)value.Length));
            }
        }

        /// <summary>Appends bytes to the game's own save of the open tick, in the form that its Load takes.</summary>
        public void WriteSave(ReadOnlySpan<byte> save)
        {
            fixed (byte* data = &MemoryMarshal.GetReference(save))
            {
                Check(Native.sametick_recorder_write_save(Handle, data, (UIntPtr)save.Length));
            }
        }

        /// <summary>Ends the open tick, and returns its digest, to send to peers. Fails if it was shown wrongly, or cannot be stored.</summary>
        public ulong End()
        {
            ulong digest;
            state.Handle = IntPtr.Zero;
            Check(Native.sametick_recorder_end(Handle, &digest));
            return digest;
        }

        /// <summary>Says that the ticks up to this one will not be rolled back, and stores them.</summary>
        public void Confirm(ulong tick) => Check(Native.sametick_recorder_confirm(Handle, tick));

        /// <summary>Writes the ring's ticks. Recording can go on. Fails if there is no ring, or a tick was lost.</summary>
        public void Dump(string path) => Check(Native.sametick_recorder_dump(Handle, Native.Utf8(path)));

        /// <summary>Completes the trace. Fails if that cannot be written, unless an earlier call has thrown already.</summary>
        public void Dispose()
        {
            if (handle == IntPtr.Zero) return;
            bool isUnwinding = hasFailed || state.Handle != IntPtr.Zero; // Throwing now would hide that exception.
            int status = Native.sametick_recorder_close(handle);
            handle = state.Handle = IntPtr.Zero;
            Schema.Close();
            if (!isUnwinding) Native.Check(status);
        }

        private void Check(int status)
        {
            hasFailed |= status < 0;
            Native.Check(status);
        }
    }
}
