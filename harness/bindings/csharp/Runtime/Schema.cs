using System;

namespace Sametick
{
    /// <summary>Leaves a field or an automatic property out of the digest. Reports list what is left out.</summary>
    [AttributeUsage(AttributeTargets.Field | AttributeTargets.Property)]
    public sealed class LocalAttribute : Attribute { }

    /// <summary>An input that each player has on each tick: zero, false or empty unless it is given.</summary>
    public struct Input<T>
    {
        private readonly int handlePlusOne; // So that a default one is refused.

        internal Input(int handle) { handlePlusOne = handle + 1; }

        internal int Handle => handlePlusOne - 1;
    }

    /// <summary>Something that entities have, with the fields of T.</summary>
    public sealed class Component<T>
    {
        internal Component(Rows<T> rows) { Rows = rows; }

        internal Rows<T> Rows { get; }
    }

    /// <summary>Something that belongs to no entity. Its arrays, lists and dictionaries become components.</summary>
    public sealed class Singleton<T>
    {
        internal Singleton(Rows<T> rows) { Rows = rows; }

        internal Rows<T> Rows { get; }
    }

    /// <summary>
    /// What the state consists of. Declare it in set-up, or before the recorder's first tick. Afterwards these throw a
    /// <see cref="SametickException"/>, as they do for a field that holds a pointer or a handle and is not [Local].
    /// </summary>
    public sealed class Schema
    {
        private IntPtr handle;

        internal Schema(IntPtr handle) { this.handle = handle; }

        /// <summary>Declares a component with all the fields of T, private ones too. Its name is T's by default.</summary>
        public Component<T> Component<T>(string name = null) =>
            new Component<T>(new Rows<T>(handle, name ?? Members.NameOf(typeof(T)), false));

        /// <summary>As <see cref="Component{T}"/>, for what exists only once, such as the whole game.</summary>
        public Singleton<T> Singleton<T>(string name = null) =>
            new Singleton<T>(new Rows<T>(handle, name ?? Members.NameOf(typeof(T)), true));

        /// <summary>Sets the number of players, which is 1 by default.</summary>
        public void Players(int players) => Native.Check(Native.sametick_declare_players(handle, (uint)players));

        /// <summary>Declares a button.</summary>
        public Input<bool> BoolInput(string name) => Declare<bool>(name, FieldType.Bool, 0, 1);

        /// <summary>Declares a whole number. Random values are drawn from min to max.</summary>
        public Input<long> IntInput(string name, long min, long max) => Declare<long>(name, FieldType.I64, min, max);

        /// <summary>Declares an axis. Random values are drawn from min to max.</summary>
        public Input<double> RealInput(string name, double min, double max) => Declare<double>(name, FieldType.F64, min, max);

        /// <summary>Declares bytes, such as a command. Random ones have a length from min to max.</summary>
        public Input<byte[]> BytesInput(string name, int min, int max) => Declare<byte[]>(name, FieldType.Bytes, min, max);

        // The library refuses a null handle, where a freed one would crash.
        internal void Close() => handle = IntPtr.Zero;

        private Input<T> Declare<T>(string name, FieldType type, double min, double max) =>
            new Input<T>(Native.Check(Native.sametick_declare_input(handle, Native.Utf8(name), type, min, max)));
    }
}
