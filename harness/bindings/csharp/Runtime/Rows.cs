using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Sametick
{
    internal interface ILabelled
    {
        // Names the objects that are shown as a singleton or as its rows.
        void Label(Dictionary<object, string> labels);
    }

    // One component, whose rows are values of T.
    internal sealed unsafe class Rows<T> : ILabelled
    {
        private readonly string name;
        private readonly int handle;
        private readonly Node<T> plan;
        private readonly Layout<T> layout = Layout<T>.OrNull;
        private readonly Native.Column[] columns;

        public Rows(IntPtr schema, string name, bool isSingleton)
        {
            this.name = name;
            handle = Native.Check(Native.sametick_declare_component(schema, Native.Utf8(name), isSingleton ? Native.Global : 0));
            plan = (Node<T>)new Planner(schema, handle, name, isSingleton).Plan(typeof(T), "");
            columns = new Native.Column[layout?.All.Length ?? 0];
        }

        public T Shown { get; set; }

        public void Label(Dictionary<object, string> labels) => plan.Label(labels, Shown, name);

        public void Put(State state, ulong id, T value)
        {
            Native.Check(Native.sametick_put_component(state.Handle, handle, id, 1));
            plan.Put(state, id, value);
        }

        public void PutAll(State state, ReadOnlySpan<T> rows, ReadOnlySpan<ulong> ids)
        {
            if (!ids.IsEmpty && ids.Length != rows.Length)
                throw new SametickException($"the table of `{name}` has {rows.Length} rows, but {ids.Length} ids");
            if (layout == null)
            {
                for (int row = 0; row < rows.Length; row++) Put(state, ids.IsEmpty ? (ulong)row : ids[row], rows[row]);
                return;
            }
            fixed (byte* data = &MemoryMarshal.GetReference(layout.BytesOf(rows)))
            fixed (ulong* firstId = &MemoryMarshal.GetReference(ids))
            fixed (Native.Column* firstColumn = columns)
            {
                for (int index = 0; index < columns.Length; index++)
                    columns[index] = new Native.Column { Data = data + layout.All[index].Offset, Stride = (UIntPtr)layout.Size };
                var table = new Native.Table
                {
                    StructSize = (UIntPtr)sizeof(Native.Table),
                    Component = handle,
                    Rows = (UIntPtr)rows.Length,
                    Columns = firstColumn,
                    ColumnCount = (UIntPtr)columns.Length,
                    Ids = ids.IsEmpty ? null : firstId,
                };
                Native.Check(Native.sametick_put_table(state.Handle, &table));
            }
        }
    }
}
