using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace Sametick
{
    // Declares the fields of one component from a type, and makes the nodes that show its values. Nodes allocate
    // nothing, except for what has no fixed shape and so is spelled out as text.
    internal sealed class Planner
    {
        private const int DepthMax = 6;

        private static readonly Type[] Sequences = { typeof(List<>), typeof(Queue<>), typeof(Stack<>) };
        private static readonly Type[] IdTypes = { typeof(int), typeof(uint), typeof(long), typeof(ulong) };

        private readonly int component;
        private readonly bool isSingleton;
        private readonly List<Type> holders;

        public Planner(IntPtr schema, int component, string name, bool isSingleton)
        {
            Schema = schema;
            Name = name;
            this.component = component;
            this.isSingleton = isSingleton;
            holders = isSingleton ? new List<Type>() : new List<Type>(Outer ?? new List<Type>());
        }

        // While the tables of a singleton are planned: the classes that hold them, which their rows may refer back to.
        [ThreadStatic]
        private static List<Type> Outer;

        public IntPtr Schema { get; }

        public string Name { get; }

        public int Declare(string name, FieldType type, uint count, uint flags = 0) =>
            Native.Check(Native.sametick_declare_field(Schema, component, Native.Utf8(name.Length == 0 ? "value" : name), type, count, flags));

        // Returns a Node<type>.
        public object Plan(Type type, string name)
        {
            if (Members.IsAddress(type)) throw Members.Unshowable(Members.Joined(Name, name));
            if (Leaves.IsFlat(type)) return Members.Make(typeof(Flat<>), new[] { type }, this, name);
            if (Nullable.GetUnderlyingType(type) != null)
                return Members.Make(typeof(Optional<>), type.GetGenericArguments(), this, name);
            if (type == typeof(string)) return new Reference<string>(this, name, new Text(this, name));
            object node = PlanCollection(type, name) ?? PlanRecord(type, name);
            if (node == null) return Members.Make(typeof(Spelled<>), new[] { type }, this, name);
            return type.IsValueType ? node : Members.Make(typeof(Reference<>), new[] { type }, this, name, node);
        }

        private object PlanCollection(Type type, string name)
        {
            Type generic = type.IsGenericType ? type.GetGenericTypeDefinition() : null;
            Type[] types = type.GetGenericArguments();
            if (generic == typeof(Dictionary<,>) && isSingleton && IdTypes.Contains(types[0]))
                return PlanTable(typeof(KeyedTable<,>), types, name);
            bool isArray = type.IsArray && type.GetArrayRank() == 1;
            if (!isArray && !Sequences.Contains(generic)) return null;
            Type item = isArray ? type.GetElementType() : types[0];
            if (Members.IsAddress(item)) throw Members.Unshowable(Members.Joined(Name, name));
            if (isSingleton && !Leaves.IsNumber(item)) return PlanTable(typeof(Table<,>), new[] { type, item }, name);
            return Leaves.IsFlat(item) ? Members.Make(typeof(Items<,>), new[] { type, item }, this, name) : null;
        }

        private object PlanTable(Type node, Type[] types, string name)
        {
            Outer = holders;
            try { return Members.Make(node, types, this, name.Length == 0 ? Name + ".items" : name); }
            finally { Outer = null; }
        }

        private object PlanRecord(Type type, string name)
        {
            bool isReferenceBack = name.Length > 0 && !type.IsValueType && (holders.Contains(type) || holders.Count >= DepthMax);
            bool isOpen = type.IsAbstract || type.IsArray || typeof(Delegate).IsAssignableFrom(type) ||
                          (Members.IsFrameworks(type) && (!type.IsValueType || typeof(IEnumerable).IsAssignableFrom(type)));
            if (isReferenceBack || isOpen || Speller.IsFrameworksCollection(type) || Leaves.InlineLength(type) > 1) return null;
            holders.Add(type);
            var members = new List<object>();
            var names = new HashSet<string>();
            foreach (FieldInfo field in Members.Of(type))
            {
                string own = Members.NameOf(field);
                string path = Members.Joined(name, names.Add(own) ? own : Members.NameOf(field.DeclaringType) + "." + own);
                if (Members.IsLocal(field)) Declare(path, FieldType.U8, 1, Native.Local);
                else members.Add(Members.Make(typeof(Member<,>), new[] { type, CheckedType(field, path) }, field, Plan(field.FieldType, path), path));
            }
            holders.RemoveAt(holders.Count - 1);
            return Members.Make(typeof(Record<>), new[] { type }, members);
        }

        private Type CheckedType(FieldInfo field, string path)
        {
            if (!field.IsDefined(typeof(System.Runtime.CompilerServices.FixedBufferAttribute), false)) return field.FieldType;
            throw new SametickException($"`{Members.Joined(Name, path)}` is a fixed buffer beside references; give it a struct of its own");
        }
    }
}
