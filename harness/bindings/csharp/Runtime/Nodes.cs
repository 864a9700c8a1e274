using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Sametick
{
    // Shows values of T in the fields that it has declared. An entity must be given all the fields of its component,
    // so a node also takes default(T), in place of what a null would have held.
    internal abstract class Node<T>
    {
        public abstract void Put(State state, ulong id, T value);

        public virtual void Label(Dictionary<object, string> labels, T value, string path) { }
    }

    // A number, or a struct of numbers.
    internal sealed class Flat<T> : Node<T>
    {
        private readonly Layout<T> layout = Layout<T>.OrNull;
        private readonly T[] one = new T[1];
        private readonly int[] fields;

        public Flat(Planner planner, string name)
        {
            fields = layout.All.Select(leaf => planner.Declare(NameOf(name, leaf), leaf.Type, (uint)leaf.Count, leaf.IsLocal ? Native.Local : 0)).ToArray();
        }

        public static string NameOf(string holder, Leaf leaf) => leaf.Name.Length == 0 ? holder : Members.Joined(holder, leaf.Name);

        public override void Put(State state, ulong id, T value)
        {
            one[0] = value;
            for (int index = 0; index < fields.Length; index++)
            {
                Leaf leaf = layout.All[index];
                if (!leaf.IsLocal) state.PutItems(fields[index], id, layout.BytesOf(one).Slice(leaf.Offset), leaf.Count);
            }
        }
    }

    internal sealed class Optional<T> : Node<T?> where T : struct
    {
        private readonly Flat<bool> hasValue;
        private readonly Node<T> inner;

        public Optional(Planner planner, string name)
        {
            hasValue = new Flat<bool>(planner, Members.Joined(name, "HasValue"));
            inner = (Node<T>)planner.Plan(typeof(T), name);
        }

        public override void Put(State state, ulong id, T? value)
        {
            hasValue.Put(state, id, value.HasValue);
            inner.Put(state, id, value.GetValueOrDefault());
        }
    }

    internal sealed class Text : Node<string>
    {
        private readonly int field;

        public Text(Planner planner, string name) { field = planner.Declare(name, FieldType.Text, Native.Variable); }

        public override void Put(State state, ulong id, string value) => state.PutText(field, id, value ?? "");
    }

    internal sealed class Spelled<T> : Node<T>
    {
        private readonly Text text;
        private readonly string path;

        public Spelled(Planner planner, string name)
        {
            text = new Text(planner, name);
            path = name.Length == 0 ? planner.Name : planner.Name + "." + name;
        }

        public override void Put(State state, ulong id, T value) => text.Put(state, id, value == null ? "null" : state.Spell(value, path));
    }

    // An object of exactly the class T has fields of its own. A null, or one of a derived class, is spelled in "(other)".
    internal sealed class Reference<T> : Node<T> where T : class
    {
        private readonly Node<T> exact;
        private readonly Text other;
        private readonly string path;

        public Reference(Planner planner, string name, Node<T> exact)
        {
            this.exact = exact;
            other = new Text(planner, Members.Joined(name, "(other)"));
            path = name.Length == 0 ? planner.Name : planner.Name + "." + name;
        }

        public override void Put(State state, ulong id, T value)
        {
            bool isExact = IsExact(value);
            exact.Put(state, id, isExact ? value : null);
            other.Put(state, id, isExact ? "" : value == null ? "null" : state.Spell(value, path));
        }

        public override void Label(Dictionary<object, string> labels, T value, string name)
        {
            if (IsExact(value)) exact.Label(labels, value, name);
        }

        private static bool IsExact(T value) => value != null && (value.GetType() == typeof(T) || value is Array);
    }

    internal sealed class Member<TOwner, TField> : Node<TOwner>
    {
        private static readonly bool IsInClass = !typeof(TOwner).IsValueType;

        private readonly Func<TOwner, TField> get;
        private readonly Node<TField> node;
        private readonly string name;

        public Member(FieldInfo field, Node<TField> node, string name)
        {
            get = Members.Getter<TOwner, TField>(field);
            this.node = node;
            this.name = name;
        }

        public override void Put(State state, ulong id, TOwner owner) =>
            node.Put(state, id, IsInClass && owner == null ? default(TField) : get(owner));

        public override void Label(Dictionary<object, string> labels, TOwner owner, string path) => node.Label(labels, get(owner), name);
    }

    internal sealed class Record<T> : Node<T>
    {
        private readonly Node<T>[] members;

        public Record(List<object> members) { this.members = members.Cast<Node<T>>().ToArray(); }

        public override void Put(State state, ulong id, T value)
        {
            foreach (Node<T> member in members) member.Put(state, id, value);
        }

        public override void Label(Dictionary<object, string> labels, T value, string path)
        {
            Speller.AddLabel(labels, value, path);
            foreach (Node<T> member in members) member.Label(labels, value, path);
        }
    }

    // Reads an array, a List, a Queue or a Stack as a span.
    internal sealed class SequenceReader<T>
    {
        private T[] copy = Array.Empty<T>();

        public ReadOnlySpan<T> Read(object sequence)
        {
            if (sequence == null || sequence is T[]) return new ReadOnlySpan<T>((T[])sequence);
            var collection = (System.Collections.ICollection)sequence;
            if (copy.Length < collection.Count) copy = new T[2 * collection.Count];
            if (sequence is Stack<T>) ((Stack<T>)sequence).CopyTo(copy, 0);
            else collection.CopyTo(copy, 0);
            return new ReadOnlySpan<T>(copy, 0, collection.Count);
        }
    }

    // A sequence of numbers or flat structs within one row. Each number of the struct is a field whose length varies.
    internal sealed class Items<TSequence, T> : Node<TSequence>
    {
        private readonly SequenceReader<T> reader = new SequenceReader<T>();
        private readonly Layout<T> layout = Layout<T>.OrNull;
        private readonly Flat<int> length;
        private readonly int[] fields;

        public Items(Planner planner, string name)
        {
            fields = layout.All.Select(leaf => planner.Declare(Flat<T>.NameOf(name, leaf), leaf.Type, Native.Variable, leaf.IsLocal ? Native.Local : 0)).ToArray();
            if (layout.All.All(leaf => leaf.IsLocal)) length = new Flat<int>(planner, Members.Joined(name, "Count"));
        }

        public override void Put(State state, ulong id, TSequence sequence)
        {
            ReadOnlySpan<T> items = reader.Read(sequence);
            ReadOnlySpan<byte> bytes = layout.BytesOf(items);
            length?.Put(state, id, items.Length);
            for (int index = 0; index < fields.Length; index++)
            {
                Leaf leaf = layout.All[index];
                if (!leaf.IsLocal) state.PutItems(fields[index], id, Gathered(state, bytes, leaf), items.Length * leaf.Count);
            }
        }

        private ReadOnlySpan<byte> Gathered(State state, ReadOnlySpan<byte> bytes, Leaf leaf)
        {
            int size = leaf.ItemBytes * leaf.Count;
            if (size == layout.Size) return bytes;
            byte[] gathered = state.Scratch(bytes.Length);
            for (int item = 0; item * layout.Size < bytes.Length; item++)
                bytes.Slice(item * layout.Size + leaf.Offset, size).CopyTo(new Span<byte>(gathered, item * size, size));
            return gathered;
        }
    }

    // A singleton's sequence, as a component whose ids are the indices.
    internal sealed class Table<TSequence, T> : Node<TSequence>
    {
        private readonly SequenceReader<T> reader = new SequenceReader<T>();
        private readonly Rows<T> rows;

        public Table(Planner planner, string name) { rows = new Rows<T>(planner.Schema, name, false); }

        public override void Put(State state, ulong id, TSequence sequence) => rows.PutAll(state, reader.Read(sequence), default(ReadOnlySpan<ulong>));

        public override void Label(Dictionary<object, string> labels, TSequence sequence, string path)
        {
            int index = 0;
            foreach (T item in (IEnumerable<T>)sequence) Speller.AddLabel(labels, item, $"{path}[{index++}]");
        }
    }

    // A singleton's dictionary, as a component whose ids are the keys.
    internal sealed class KeyedTable<TKey, T> : Node<Dictionary<TKey, T>> where TKey : IConvertible
    {
        private readonly Rows<T> rows;

        public KeyedTable(Planner planner, string name) { rows = new Rows<T>(planner.Schema, name, false); }

        public override void Put(State state, ulong id, Dictionary<TKey, T> items)
        {
            if (items == null) return;
            foreach (KeyValuePair<TKey, T> item in items) rows.Put(state, IdOf(item.Key), item.Value);
        }

        public override void Label(Dictionary<object, string> labels, Dictionary<TKey, T> items, string path)
        {
            foreach (KeyValuePair<TKey, T> item in items.OrderBy(each => IdOf(each.Key))) Speller.AddLabel(labels, item.Value, $"{path}[{IdOf(item.Key)}]");
        }

        private static ulong IdOf(TKey key) => typeof(TKey) == typeof(ulong) ? key.ToUInt64(null) : unchecked((ulong)key.ToInt64(null));
    }
}
