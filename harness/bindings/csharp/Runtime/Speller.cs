using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Sametick
{
    // Spells any value as text that is the same in every process: without hash codes, and with sets in order.
    internal sealed class Speller
    {
        public static readonly IEqualityComparer<object> ByReference = new ReferenceComparer();

        private const int DepthMax = 200;

        private readonly Dictionary<object, string> labels;
        private readonly List<object> open = new List<object>();
        private Dictionary<object, int> met = new Dictionary<object, int>(ByReference);

        public Speller(Dictionary<object, string> labels) { this.labels = labels; }

        // Only an object that has fields of its own in the state, and can change, is referred to by name.
        public static void AddLabel<T>(Dictionary<object, string> labels, T value, string name)
        {
            bool hasOwnFields = value != null && !typeof(T).IsValueType && value.GetType() == typeof(T) && !Members.IsFrameworks(typeof(T));
            if (hasOwnFields && !IsFrameworksCollection(typeof(T)) && !typeof(T).IsArray && CanChange(typeof(T)) && !labels.ContainsKey(value)) labels.Add(value, name);
        }

        // Their fields hold hash codes, spare room and version counters.
        public static bool IsFrameworksCollection(Type type) =>
            type != null && typeof(IEnumerable).IsAssignableFrom(type) &&
            ((type.Namespace + ".").StartsWith("System.Collections.", StringComparison.Ordinal) || IsFrameworksCollection(type.BaseType));

        public string Spell(object value, string path)
        {
            if (value == null) return "null";
            Type type = value.GetType();
            if (Members.IsAddress(type) || value is Pointer) throw Members.Unshowable(path);
            if (value is string || value is System.Text.StringBuilder) return "\"" + value.ToString().Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
            if (value is float) return SpellReal((float)value, "G9");
            if (value is double) return SpellReal((double)value, "G17");
            if (type.IsPrimitive || type.IsEnum || value is decimal || value is Guid) return Convert.ToString(value, CultureInfo.InvariantCulture);
            if (value is MemberInfo) return ((MemberInfo)value).Name;
            if (Members.IsOurs(type)) return type.Name;
            if (labels.TryGetValue(value, out string label)) return "<" + label + ">";
            if (met.TryGetValue(value, out int number)) return $"<object {number}>";
            int depth = open.FindIndex(holder => ReferenceEquals(holder, value));
            if (depth >= 0) return $"<holder {depth}>";
            if (open.Count == DepthMax) throw new SametickException($"`{path.Substring(0, 80)}...` is nested too deeply to be shown; keep linked objects in a list too");
            open.Add(value);
            string text = SpellHolder(value, type, path);
            open.RemoveAt(open.Count - 1);
            return text;
        }

        private static bool CanChange(Type type) => Members.Of(type).Any(field => !field.IsInitOnly || !(field.FieldType.IsValueType || field.FieldType == typeof(string)));

        // Mono prints a negative zero as 0.
        private static string SpellReal(double value, string format) =>
            value == 0 && BitConverter.DoubleToInt64Bits(value) < 0 ? "-0" : value.ToString(format, CultureInfo.InvariantCulture);

        private static bool IsUnordered(Type type) =>
            typeof(IDictionary).IsAssignableFrom(type) || type.GetInterfaces().Any(each => each.Name == "ISet`1") || type.Name == "ConcurrentBag`1";

        private string SpellHolder(object value, Type type, string path)
        {
            if (value is Delegate)
                return string.Join(" + ", ((Delegate)value).GetInvocationList().Select(each => Spell(each.Target, path + ".Target") + "." + each.Method.Name));
            if (!type.IsArray && !IsFrameworksCollection(type))
            {
                // Whether equal constants are one object is no part of the state.
                if (!type.IsValueType && CanChange(type)) met.Add(value, met.Count);
                return SpellFields(value, Members.Of(type), path);
            }
            IEnumerable<object> items = ((IEnumerable)value).Cast<object>();
            if (IsUnordered(type)) items = items.OrderBy(item => SpellAlone(KeyOf(item), path), StringComparer.Ordinal);
            string text = "[" + string.Join(", ", items.Select((item, index) => Spell(item, $"{path}[{index}]"))) + "]";
            if (type.IsArray && type.GetArrayRank() > 1)
                return string.Join("x", Enumerable.Range(0, type.GetArrayRank()).Select(((Array)value).GetLength)) + text;
            FieldInfo[] added = Members.Of(type).Where(field => !Members.IsFrameworks(field.DeclaringType)).ToArray();
            return added.Length == 0 ? text : SpellFields(value, added, path) + text;
        }

        private static object KeyOf(object item) =>
            item is DictionaryEntry || item?.GetType().Name == "KeyValuePair`2" ? item.GetType().GetProperty("Key").GetValue(item) : item;

        // As if nothing had been spelled before it, so that the text can decide an order.
        private string SpellAlone(object value, string path)
        {
            Dictionary<object, int> before = met;
            met = new Dictionary<object, int>(ByReference);
            string text = Spell(value, path);
            met = before;
            return text;
        }

        private string SpellFields(object value, FieldInfo[] fields, string path)
        {
            if (Leaves.InlineLength(value.GetType()) > 1 || fields.Any(field => field.IsDefined(typeof(FixedBufferAttribute), false)))
                throw new SametickException($"`{path}` holds a fixed buffer, which can be shown only in a struct of numbers that is a field, or in an array or list of them");
            IEnumerable<string> parts = fields.Where(field => !Members.IsLocal(field))
                .Select(field => Members.NameOf(field) + "=" + Spell(field.GetValue(value), path + "." + Members.NameOf(field)));
            return Members.NameOf(value.GetType()) + "(" + string.Join(", ", parts) + ")";
        }

        private sealed class ReferenceComparer : IEqualityComparer<object>
        {
            bool IEqualityComparer<object>.Equals(object a, object b) => ReferenceEquals(a, b);

            int IEqualityComparer<object>.GetHashCode(object value) => RuntimeHelpers.GetHashCode(value);
        }
    }
}
