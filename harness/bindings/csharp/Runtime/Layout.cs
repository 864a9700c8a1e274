using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Sametick
{
    // A number, or a fixed buffer of them, inside a struct.
    internal sealed class Leaf
    {
        public string Name;
        public FieldType Type;
        public int ItemBytes;
        public int Count = 1;
        public int Offset;
        public bool IsLocal;
        public FieldInfo[] Path;
    }

    // Where the numbers lie in a type that holds no reference. Its padding is never read.
    internal abstract class Layout<T>
    {
        // Null if T is not such a type.
        public static readonly Layout<T> OrNull = Leaves.IsFlat(typeof(T))
            ? (Layout<T>)Members.Make(typeof(StructLayout<>), new[] { typeof(T) })
            : null;

        public Leaf[] All { get; protected set; }

        public int Size { get; protected set; }

        public abstract ReadOnlySpan<byte> BytesOf(ReadOnlySpan<T> values);
    }

    internal sealed class StructLayout<T> : Layout<T> where T : struct
    {
        // Marshal.OffsetOf gives the offsets of a marshalled copy, in which a bool takes 4 bytes. So this fills each
        // byte of a T with one bit of its own offset, and reads that bit back through each field.
        public StructLayout()
        {
            var probe = new T[1];
            Span<byte> bytes = MemoryMarshal.AsBytes(new Span<T>(probe));
            Size = bytes.Length;
            All = Leaves.Of(typeof(T), "", Array.Empty<FieldInfo>()).ToArray();
            for (int bit = 1; bit < Size; bit *= 2)
            {
                for (int offset = 0; offset < Size; offset++) bytes[offset] = (offset & bit) != 0 ? (byte)1 : (byte)0;
                foreach (Leaf leaf in All.Where(each => !each.IsLocal))
                {
                    if (IsOdd(leaf.Path.Aggregate((object)probe[0], (holder, field) => field.GetValue(holder)))) leaf.Offset |= bit;
                }
            }
        }

        public override ReadOnlySpan<byte> BytesOf(ReadOnlySpan<T> values) => MemoryMarshal.AsBytes(values);

        private static bool IsOdd(object number)
        {
            if (number is float) return (BitConverter.SingleToInt32Bits((float)number) & 1) != 0;
            if (number is double) return (BitConverter.DoubleToInt64Bits((double)number) & 1) != 0;
            return (((IConvertible)number).ToInt64(null) & 1) != 0;
        }
    }

    internal static class Leaves
    {
        private static readonly Type[] Numbers =
        {
            typeof(bool), typeof(sbyte), typeof(byte), typeof(short), typeof(ushort), typeof(int), typeof(uint), typeof(long),
            typeof(ulong), typeof(float), typeof(double),
        };

        private static readonly int[] Sizes = { 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8 };

        public static bool IsNumber(Type type) => IndexOf(type) >= 0;

        // Whether all its fields are numbers, or are [Local] and hold no reference.
        public static bool IsFlat(Type type, bool isLocal = false)
        {
            if (IsNumber(type) || Members.IsAddress(type)) return IsNumber(type) || isLocal;
            return type.IsValueType && Nullable.GetUnderlyingType(type) == null &&
                   type.GetFields(Members.Declared).All(field => IsFlat(field.FieldType, isLocal || Members.IsLocal(field)));
        }

        // The length of a struct that is an [InlineArray], which .NET Standard has no name for; otherwise 1.
        public static int InlineLength(Type type)
        {
            CustomAttributeData inline = type.GetCustomAttributesData().FirstOrDefault(each => each.AttributeType.Name == "InlineArrayAttribute");
            return inline == null ? 1 : (int)inline.ConstructorArguments[0].Value;
        }

        public static IEnumerable<Leaf> Of(Type type, string name, FieldInfo[] path)
        {
            int index = IndexOf(type);
            if (index >= 0) return new[] { new Leaf { Name = name, Type = FieldType.Bool + index, ItemBytes = Sizes[index], Path = path } };
            return Members.Of(type).SelectMany(field => OfField(field, name, path.Append(field).ToArray()));
        }

        private static IEnumerable<Leaf> OfField(FieldInfo field, string holder, FieldInfo[] path)
        {
            string name = Members.Joined(holder, Members.NameOf(field));
            if (Members.IsLocal(field)) return new[] { new Leaf { Name = name, Type = FieldType.U8, IsLocal = true } };
            Leaf[] leaves = Of(field.FieldType, name, path).ToArray();
            int inlineLength = InlineLength(field.DeclaringType);
            int length = field.GetCustomAttribute<FixedBufferAttribute>()?.Length ?? inlineLength;
            if (length == 1) return leaves;
            if (inlineLength > 1 && !IsNumber(field.FieldType))
                throw new SametickException($"`{holder}` is an inline array of structs; show it as a span, with PutTable");
            leaves[0].Count = length;
            leaves[0].Name = inlineLength > 1 ? holder : name;
            return leaves;
        }

        private static int IndexOf(Type type) =>
            Array.IndexOf(Numbers, type == typeof(char) ? typeof(ushort) : type.IsEnum ? Enum.GetUnderlyingType(type) : type);
    }
}
