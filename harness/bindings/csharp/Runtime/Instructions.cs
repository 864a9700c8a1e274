#if !SAMETICK_RECORDER_ONLY
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;

namespace Sametick
{
    internal sealed class Call
    {
        public MethodBase Caller;
        public int Offset;
        public string Signature;
    }

    // Reads the intermediate language of a method.
    internal static class Instructions
    {
        private static readonly Dictionary<short, OpCode> Codes =
            typeof(OpCodes).GetFields().Select(field => (OpCode)field.GetValue(null)).ToDictionary(code => code.Value);

        // Passes each type that the method mentions to `mention`. Stops where an assembly that it needs is missing.
        public static List<Call> CallsIn(MethodBase method, Action<Type> mention)
        {
            var calls = new List<Call>();
            try { Read(method, mention, calls); }
            catch (Exception error) when (error is IOException || error is TypeLoadException || error is ArgumentException ||
                                          error is MemberAccessException || error is InvalidOperationException)
            { }
            return calls;
        }

        private static void Read(MethodBase method, Action<Type> mention, List<Call> calls)
        {
            MethodBody body = method.GetMethodBody();
            byte[] bytes = body?.GetILAsByteArray() ?? Array.Empty<byte>();
            Type onTop = null; // Of the stack, if the instruction before says.
            for (int at = 0; at < bytes.Length;)
            {
                int offset = at;
                OpCode code = Codes[bytes[at] == 0xFE ? (short)(bytes[at] << 8 | bytes[at + 1]) : bytes[at]];
                at += code.Size;
                MemberInfo member = MemberAt(method, code, bytes, at);
                mention(member as Type ?? member?.DeclaringType);
                if (member is MethodInfo) Array.ForEach(((MethodInfo)member).GetGenericArguments(), mention);
                if (member is MethodBase) calls.Add(new Call { Caller = method, Offset = offset, Signature = SignatureOf((MethodBase)member, onTop) });
                onTop = TypePushed(method, body, code, member, at < bytes.Length ? bytes[at] : 0);
                at += OperandBytes(code.OperandType, bytes, at);
            }
        }

        private static MemberInfo MemberAt(MethodBase method, OpCode code, byte[] bytes, int at)
        {
            OperandType[] tokens = { OperandType.InlineMethod, OperandType.InlineField, OperandType.InlineType, OperandType.InlineTok };
            if (!tokens.Contains(code.OperandType)) return null;
            return method.Module.ResolveMember(BitConverter.ToInt32(bytes, at), method.DeclaringType.GetGenericArguments(),
                                               method.IsGenericMethod ? method.GetGenericArguments() : null);
        }

        private static int OperandBytes(OperandType type, byte[] bytes, int at)
        {
            if (type == OperandType.InlineSwitch) return 4 + 4 * BitConverter.ToInt32(bytes, at);
            if (type == OperandType.InlineI8 || type == OperandType.InlineR) return 8;
            if (type == OperandType.ShortInlineBrTarget || type == OperandType.ShortInlineI || type == OperandType.ShortInlineVar) return 1;
            return type == OperandType.InlineNone ? 0 : type == OperandType.InlineVar ? 2 : 4;
        }

        private static Type TypePushed(MethodBase method, MethodBody body, OpCode code, MemberInfo member, int operand)
        {
            if (member != null) return (member as FieldInfo)?.FieldType ?? (member as MethodInfo)?.ReturnType ?? member as Type ?? member.DeclaringType;
            if (code == OpCodes.Ldstr) return typeof(string);
            string[] name = code.Name.Split('.');
            if (name.Length != 2 || (name[0] != "ldloc" && name[0] != "ldarg")) return null;
            int index = name[1] == "s" ? operand : name[1][0] - '0';
            if (name[0] == "ldloc") return body.LocalVariables[index].LocalType;
            return !method.IsStatic && index == 0 ? method.DeclaringType : method.GetParameters()[method.IsStatic ? index : index - 1].ParameterType;
        }

        // A compiler calls Object.GetHashCode whatever the receiver is, so the call is named after the method that will run.
        private static string SignatureOf(MethodBase callee, Type receiver)
        {
            Type owner = callee.DeclaringType;
            if (owner == typeof(object) && callee.Name == nameof(GetHashCode))
                owner = receiver == null || receiver == typeof(object) ? null : receiver.GetMethod(callee.Name, Type.EmptyTypes)?.DeclaringType;
            IEnumerable<Type> arguments = callee.DeclaringType.GetGenericArguments().Concat(callee.IsGenericMethod ? callee.GetGenericArguments() : Type.EmptyTypes);
            string parameters = string.Join(", ", callee.GetParameters().Select(each => each.ParameterType.Name));
            string name = owner == null ? "Unknown" : Members.IsFrameworks(owner) ? Members.NameOf(owner) : "own " + owner.Name;
            return $"{name}.{callee.Name}({parameters})<{string.Join(", ", arguments.Select(each => each.Name))}>";
        }
    }
}
#endif
