using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;

namespace Sametick
{
    // What reflection knows of a type's fields.
    internal static class Members
    {
        public const BindingFlags Declared =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        private static readonly Dictionary<Type, FieldInfo[]> Known = new Dictionary<Type, FieldInfo[]>();

        // Inherited ones first. Runs, inputs and the like are ours, and no state.
        public static FieldInfo[] Of(Type type)
        {
            if (type == null) return Array.Empty<FieldInfo>();
            lock (Known)
            {
                if (Known.TryGetValue(type, out FieldInfo[] fields)) return fields;
                IEnumerable<FieldInfo> own = type.GetFields(Declared).Where(field => !IsOurs(field.FieldType));
                return Known[type] = Of(type.BaseType).Concat(own.OrderBy(field => field.MetadataToken)).ToArray();
            }
        }

        // By namespace, as these sources may be compiled into the game's own assembly.
        public static bool IsOurs(Type type) => type.Namespace == nameof(Sametick) && type.Assembly == typeof(Members).Assembly;

        // The compiler names the field of a property "<Health>k__BackingField".
        public static string NameOf(FieldInfo field)
        {
            int end = field.Name.IndexOf('>');
            return field.Name[0] == '<' && end > 1 ? field.Name.Substring(1, end - 1) : field.Name;
        }

        public static string NameOf(Type type) => type.Name.Split('`')[0];

        public static bool IsLocal(FieldInfo field) =>
            field.IsDefined(typeof(LocalAttribute), false) ||
            (field.Name[0] == '<' && field.DeclaringType.GetProperty(NameOf(field), Declared)?.IsDefined(typeof(LocalAttribute), false) == true);

        public static bool IsAddress(Type type) => type.IsPointer || type == typeof(IntPtr) || type == typeof(UIntPtr);

        public static bool IsFrameworks(Type type) => (type.Namespace + ".").StartsWith("System.", StringComparison.Ordinal);

        public static string Joined(string holder, string name) => holder.Length == 0 ? name : holder + "." + name;

        public static SametickException Unshowable(string path) => new SametickException(
            $"`{path}` is a pointer or a handle, whose state cannot be shown. If it does not affect the simulation, mark " +
            "its field [Sametick.Local]. Otherwise implement IShowsState, and show what it points to, as with PutTable");

        // FieldInfo.GetValue would allocate, so it is used only where code cannot be made at run time.
        public static Func<TOwner, TField> Getter<TOwner, TField>(FieldInfo field)
        {
            try
            {
                var method = new DynamicMethod(field.Name, typeof(TField), new[] { typeof(TOwner) }, typeof(Members).Module, true);
                ILGenerator code = method.GetILGenerator();
                code.Emit(OpCodes.Ldarg_0);
                code.Emit(OpCodes.Ldfld, field);
                code.Emit(OpCodes.Ret);
                return (Func<TOwner, TField>)method.CreateDelegate(typeof(Func<TOwner, TField>));
            }
            catch (NotSupportedException)
            {
                return owner => (TField)field.GetValue(owner);
            }
        }

        // Without the TargetInvocationException that would hide the constructor's own.
        public static object Make(Type generic, Type[] types, params object[] arguments)
        {
            try
            {
                return Activator.CreateInstance(generic.MakeGenericType(types), arguments);
            }
            catch (TargetInvocationException wrapper) when (wrapper.InnerException is SametickException)
            {
                throw wrapper.InnerException;
            }
        }
    }
}
