#if !SAMETICK_RECORDER_ONLY
using System;
using System.Runtime.InteropServices;

namespace Sametick
{
    /// <summary>A named part of a tick, such as a system, on which a divergence can be blamed.</summary>
    public sealed class Phase
    {
        private readonly IntPtr run;
        private readonly int handle;

        internal Phase(IntPtr run, int handle)
        {
            this.run = run;
            this.handle = handle;
        }

        /// <summary>Opens the phase, for a `using` statement. Phases do not nest.</summary>
        public PhaseScope Enter()
        {
            Native.sametick_phase_begin(run, handle);
            return new PhaseScope(run);
        }
    }

    /// <summary>An open phase.</summary>
    public struct PhaseScope : IDisposable
    {
        private readonly IntPtr run;

        internal PhaseScope(IntPtr run) { this.run = run; }

        /// <summary>Closes the phase.</summary>
        public void Dispose() => Native.sametick_phase_end(run);
    }

    /// <summary>What a simulation can ask of the run. A mistake, such as a declaration after set-up, fails the run.</summary>
    public sealed unsafe class Run
    {
        internal Run(IntPtr handle)
        {
            Handle = handle;
            Schema = new Schema(Native.sametick_run_schema(handle));
        }

        /// <summary>Set-up declares inputs here, and components if it shows its state itself.</summary>
        public Schema Schema { get; }

        /// <summary>The scenario's seed.</summary>
        public ulong Seed => Native.sametick_seed(Handle);

        /// <summary>The fixed step, in seconds.</summary>
        public double DeltaTime => Native.sametick_step(Handle) / Native.TimePerSecond;

        internal IntPtr Handle { get; }

        /// <summary>Returns the scenario's value of a parameter. Ask for it first in set-up.</summary>
        public bool Param(string name, bool fallback) => Native.sametick_param_bool(Handle, Native.Utf8(name), fallback ? 1 : 0) != 0;

        /// <summary>Returns the scenario's value of a parameter. Ask for it first in set-up.</summary>
        public long Param(string name, long fallback) => Native.sametick_param_int(Handle, Native.Utf8(name), fallback);

        /// <summary>Returns the scenario's value of a parameter, and refuses one that does not fit. Ask for it first in set-up.</summary>
        public int Param(string name, int fallback)
        {
            long value = Param(name, (long)fallback);
            if (value != unchecked((int)value)) RefuseParam(name, "must fit in 32 bits");
            return (int)value;
        }

        /// <summary>Returns the scenario's value of a parameter. Ask for it first in set-up.</summary>
        public double Param(string name, double fallback) => Native.sametick_param_f64(Handle, Native.Utf8(name), fallback);

        /// <summary>Returns the scenario's value of a parameter. Ask for it first in set-up.</summary>
        public string Param(string name, string fallback) =>
            Marshal.PtrToStringUTF8(Native.sametick_param_text(Handle, Native.Utf8(name), Native.Utf8(fallback)));

        /// <summary>In set-up: throws, and ends the command with exit code 2. The reason follows the name: "must be above 0".</summary>
        public void RefuseParam(string name, string reason)
        {
            Native.sametick_refuse_param(Handle, Native.Utf8(name), Native.Utf8(reason));
            throw new SametickException($"the parameter `{name}` {reason}");
        }

        /// <summary>In set-up: declares a phase. Declare them in the order in which they run.</summary>
        public Phase Phase(string name)
        {
            fixed (byte* text = Native.Utf8(name))
            {
                var info = new Native.PhaseInfo { StructSize = (UIntPtr)sizeof(Native.PhaseInfo), Name = text };
                return new Phase(Handle, Native.Check(Native.sametick_declare_phase(Handle, &info)));
            }
        }

        /// <summary>Returns a player's input for this tick.</summary>
        public bool Read(Input<bool> input, int player = 0) => Native.sametick_input_int(Handle, input.Handle, (uint)player) != 0;

        /// <summary>Returns a player's input for this tick.</summary>
        public long Read(Input<long> input, int player = 0) => Native.sametick_input_int(Handle, input.Handle, (uint)player);

        /// <summary>Returns a player's input for this tick.</summary>
        public double Read(Input<double> input, int player = 0) => Native.sametick_input_f64(Handle, input.Handle, (uint)player);

        /// <summary>Returns a player's input for this tick. The bytes last until the next.</summary>
        public ReadOnlySpan<byte> Read(Input<byte[]> input, int player = 0)
        {
            Native.Span bytes = Native.sametick_input_bytes(Handle, input.Handle, (uint)player);
            return new ReadOnlySpan<byte>(bytes.Items, (int)bytes.Count);
        }

        /// <summary>In <see cref="IFrameLoop.Frame"/>: runs the simulation's Tick once. If this returns false it did not, and Frame must return.</summary>
        public bool Step(ISimulation simulation)
        {
            if (Native.sametick_tick_begin(Handle) == 0) return false;
            simulation.Tick(this);
            Native.sametick_tick_end(Handle);
            return true;
        }
    }
}
#endif
