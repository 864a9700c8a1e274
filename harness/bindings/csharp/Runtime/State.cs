using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Sametick
{
    /// <summary>
    /// Takes all the state of one tick, in any order. Show a component either entity by entity or as one table; both give
    /// the same digest. A mistake, or a value that cannot be shown, throws, and the tick is then not recorded.
    /// </summary>
    public sealed unsafe class State
    {
        private readonly Dictionary<object, string> labels = new Dictionary<object, string>(Speller.ByReference);
        private byte[] scratch = new byte[256];
        private ILabelled root;

        internal State() { }

        internal IntPtr Handle { get; set; }

        /// <summary>Shows that an entity has this component, with this value.</summary>
        public void Put<T>(Component<T> component, ulong id, T value)
        {
            try { component.Rows.Put(this, id, value); }
            catch (Exception) when (Spoil()) { }
        }

        /// <summary>Shows a singleton.</summary>
        public void Put<T>(Singleton<T> singleton, T value)
        {
            singleton.Rows.Shown = value;
            root = singleton.Rows;
            try { singleton.Rows.Put(this, 0, value); }
            catch (Exception) when (Spoil()) { }
            finally
            {
                singleton.Rows.Shown = default(T);
                root = null;
                labels.Clear();
            }
        }

        /// <summary>
        /// Shows all the entities that have a component. Row r has the id ids[r]; or r, if there are no ids. Structs that
        /// hold no reference are read in place, as one table.
        /// </summary>
        public void PutTable<T>(Component<T> component, ReadOnlySpan<T> rows, ReadOnlySpan<ulong> ids = default(ReadOnlySpan<ulong>))
        {
            try { component.Rows.PutAll(this, rows, ids); }
            catch (Exception) when (Spoil()) { }
        }

        // Half a state must not be taken for a whole one, and the library drops a tick that was shown wrongly.
        private bool Spoil() => Native.sametick_put_component(Handle, -1, 0, 1) >= 0;

        internal void PutItems(int field, ulong id, ReadOnlySpan<byte> items, int count)
        {
            fixed (byte* first = &MemoryMarshal.GetReference(items))
            {
                Native.Check(Native.sametick_put_items(Handle, field, id, first, (UIntPtr)count));
            }
        }

        internal void PutText(int field, ulong id, string text)
        {
            byte[] bytes = Scratch(Encoding.UTF8.GetMaxByteCount(text.Length));
            PutItems(field, id, bytes, Encoding.UTF8.GetBytes(text, 0, text.Length, bytes, 0));
        }

        internal byte[] Scratch(int bytes) => bytes <= scratch.Length ? scratch : scratch = new byte[2 * bytes];

        // An object that is shown elsewhere is spelled as its name.
        internal string Spell(object value, string path)
        {
            root?.Label(labels);
            root = null;
            return new Speller(labels).Spell(value, path);
        }
    }
}
