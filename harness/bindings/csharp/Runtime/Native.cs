using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Sametick
{
    /// <summary>A call was out of place, a file could not be written, or some state cannot be shown.</summary>
    public sealed class SametickException : Exception
    {
        internal SametickException(string message) : base(message) { }
    }

    internal enum FieldType { Bool = 1, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Id, Text, Bytes }

    // The C API of <sametick/sametick.h> and <sametick/runtime.h>.
    internal static unsafe class Native
    {
#if SAMETICK_RECORDER_ONLY
        private const string Library = "sametick-recorder";
#else
        private const string Library = "sametick";
#endif
        public const uint Local = 1, Global = 2, Variable = 0;
        public const double TimePerSecond = 705600000;

        public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

        // For the structs below. It is never freed, so use it once for each process.
        public static IntPtr Lasting(string text) => text == null ? IntPtr.Zero : Marshal.StringToCoTaskMemUTF8(text);

        public static int Check(int status) => status >= 0 ? status : throw LastError();

        public static IntPtr Check(IntPtr handle) => handle != IntPtr.Zero ? handle : throw LastError();

        private static SametickException LastError() => new SametickException(Marshal.PtrToStringUTF8(sametick_last_error()));

        public static string Build => "compiler=" + RuntimeInformation.FrameworkDescription.Split('(')[0].Trim() +
                                      ";architecture=" + RuntimeInformation.ProcessArchitecture;

#pragma warning disable 649 // The library reads these, and a member that is never set is NULL.
        public struct Span { public byte* Items; public UIntPtr Count; }

        public struct Column { public byte* Data; public UIntPtr Stride, ItemOffset, ItemStride; }

        public struct Table
        {
            public UIntPtr StructSize;
            public int Component;
            public UIntPtr Rows;
            public Column* Columns;
            public UIntPtr ColumnCount;
            public ulong* Ids;
            public UIntPtr IdStride;
            public IntPtr Present, Enabled, ChangedPages;
        }

        public struct RecorderOptions
        {
            public UIntPtr StructSize;
            public byte* Simulation, Path;
            public UIntPtr RingBytes;
            public ulong Seed;
            public uint TickRate, Detail, RollbackTicks;
            public byte* Build;
        }

        public struct PhaseInfo
        {
            public UIntPtr StructSize;
            public byte* Name, Reads, Writes, After, Group, Rate;
            public uint Batch, Flags;
        }

        public struct Simulation
        {
            public UIntPtr StructSize;
            public IntPtr Name, Summary, Context, Build;
            public IntPtr Setup, Tick, Show, Teardown, Frame, Present, Edit, Save, Load, SetWorkers, Reorder;
        }

        public struct Topic { public IntPtr Name, Check, Varied, Cause, Why, Help; }

        public struct Runtime
        {
            public UIntPtr StructSize;
            public IntPtr Name;
            public uint Flags;
            public IntPtr Environment, HashSeedVariable;
            public Topic* Topics;
            public UIntPtr TopicCount;
            public IntPtr Vary, FollowLines, ListVariables, GetVariable, SetVariable, ListSuspects, StopDebugger;
        }
#pragma warning restore 649

        [DllImport(Library)] private static extern IntPtr sametick_last_error();
        [DllImport(Library)] public static extern int sametick_declare_component(IntPtr schema, byte[] name, uint flags);
        [DllImport(Library)] public static extern int sametick_declare_field(IntPtr schema, int component, byte[] name, FieldType type, uint count, uint flags);
        [DllImport(Library)] public static extern int sametick_declare_input(IntPtr schema, byte[] name, FieldType type, double min, double max);
        [DllImport(Library)] public static extern int sametick_declare_players(IntPtr schema, uint players);
        [DllImport(Library)] public static extern int sametick_put_items(IntPtr state, int field, ulong id, byte* items, UIntPtr count);
        [DllImport(Library)] public static extern int sametick_put_component(IntPtr state, int component, ulong id, int enabled);
        [DllImport(Library)] public static extern int sametick_put_table(IntPtr state, Table* table);

        [DllImport(Library)] public static extern IntPtr sametick_recorder_open(RecorderOptions* options);
        [DllImport(Library)] public static extern IntPtr sametick_recorder_schema(IntPtr recorder);
        [DllImport(Library)] public static extern int sametick_recorder_param(IntPtr recorder, byte[] name, byte[] value);
        [DllImport(Library)] public static extern IntPtr sametick_recorder_begin(IntPtr recorder, ulong tick);
        [DllImport(Library)] public static extern int sametick_recorder_input_int(IntPtr recorder, int input, uint player, long value);
        [DllImport(Library)] public static extern int sametick_recorder_input_f64(IntPtr recorder, int input, uint player, double value);
        [DllImport(Library)] public static extern int sametick_recorder_input_bytes(IntPtr recorder, int input, uint player, byte* data, UIntPtr size);
        [DllImport(Library)] public static extern int sametick_recorder_wants_save(IntPtr recorder);
        [DllImport(Library)] public static extern int sametick_recorder_write_save(IntPtr recorder, byte* data, UIntPtr size);
        [DllImport(Library)] public static extern int sametick_recorder_end(IntPtr recorder, ulong* digest);
        [DllImport(Library)] public static extern int sametick_recorder_confirm(IntPtr recorder, ulong tick);
        [DllImport(Library)] public static extern int sametick_recorder_dump(IntPtr recorder, byte[] path);
        [DllImport(Library)] public static extern int sametick_recorder_close(IntPtr recorder);

#if !SAMETICK_RECORDER_ONLY
        [DllImport(Library)] public static extern int sametick_register(Simulation* simulation);
        [DllImport(Library)] public static extern int sametick_main(int count, IntPtr[] words);
        [DllImport(Library)] public static extern int sametick_is_command(int count, IntPtr[] words);
        [DllImport(Library)] public static extern void sametick_fail(IntPtr run, byte[] message);
        [DllImport(Library)] public static extern IntPtr sametick_run_schema(IntPtr run);
        [DllImport(Library)] public static extern int sametick_param_bool(IntPtr run, byte[] name, int fallback);
        [DllImport(Library)] public static extern long sametick_param_int(IntPtr run, byte[] name, long fallback);
        [DllImport(Library)] public static extern double sametick_param_f64(IntPtr run, byte[] name, double fallback);
        [DllImport(Library)] public static extern IntPtr sametick_param_text(IntPtr run, byte[] name, byte[] fallback);
        [DllImport(Library)] public static extern void sametick_refuse_param(IntPtr run, byte[] name, byte[] reason);
        [DllImport(Library)] public static extern ulong sametick_seed(IntPtr run);
        [DllImport(Library)] public static extern long sametick_step(IntPtr run);
        [DllImport(Library)] public static extern long sametick_input_int(IntPtr run, int input, uint player);
        [DllImport(Library)] public static extern double sametick_input_f64(IntPtr run, int input, uint player);
        [DllImport(Library)] public static extern Span sametick_input_bytes(IntPtr run, int input, uint player);
        [DllImport(Library)] public static extern int sametick_tick_begin(IntPtr run);
        [DllImport(Library)] public static extern void sametick_tick_end(IntPtr run);
        [DllImport(Library)] public static extern void sametick_write_save(IntPtr run, byte[] data, UIntPtr size);
        [DllImport(Library)] public static extern int sametick_declare_phase(IntPtr run, PhaseInfo* info);
        [DllImport(Library)] public static extern void sametick_phase_begin(IntPtr run, int phase);
        [DllImport(Library)] public static extern void sametick_phase_end(IntPtr run);
        [DllImport(Library)] public static extern int sametick_register_runtime(Runtime* runtime);
        [DllImport(Library)] public static extern uint sametick_declare_place(byte[] file, uint line, byte[] function, uint caller);
        [DllImport(Library)] public static extern int sametick_report_suspect(uint place);
#endif
    }
}
