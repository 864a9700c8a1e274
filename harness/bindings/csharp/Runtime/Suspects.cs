#if !SAMETICK_RECORDER_ONLY
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;

namespace Sametick
{
    // Finds the calls in a simulation's compiled code that can cause a finding. The shim sees the call that matters, but
    // .NET cannot be asked for its stack there: it reads the clock without leaving managed mode. So these are not proved.
    internal sealed class Suspects
    {
        private const string HashOrder = @"(Hashtable|ConcurrentDictionary|Immutable(HashSet|Dictionary)|Frozen\w+)\.(GetEnumerator|get_Keys|get_Values)\(";
        private const string Randomness = @"Random\.(\.ctor\(\)|get_Shared)|Guid\.(NewGuid|CreateVersion7)|(RandomNumberGenerator|RNGCryptoServiceProvider)\.|" +
                                          @"Path\.GetRandomFileName|Environment\.get_ProcessId|Process\.get_Id";
        private const string ObjectHashes = @"(Object|Unknown|RuntimeHelpers)\.GetHashCode\(|" + HashOrder;
        private const string Culture = @"(?!.*(IFormatProvider|CultureInfo|StringComparison|IComparer))(" +
                                       @"(Single|Double|Decimal|DateTime)\.(Parse|TryParse|ToString)\(|Convert\.To(Single|Double|Decimal|DateTime)\(String|" +
                                       @"(String|Char)\.To(Upper|Lower)\(|String\.(Compare|CompareTo|StartsWith|EndsWith|IndexOf|LastIndexOf)\(String|" +
                                       @"String\.Format\(|\w+\.Append(Formatted)?\((Single|Double|Decimal)|\w+\.(Sort|Order|OrderBy)\(.*String)";

        // Of each topic, as "Type.Method(Parameter, Parameter)<Argument>".
        private static readonly Dictionary<string, string> Patterns = new Dictionary<string, string>
        {
            ["entropy"] = Randomness,
            ["start-up"] = @"(String|Unknown|StringComparer)\.GetHashCode\(|HashCode\.(Combine|ToHashCode)|" + HashOrder,
            ["clock"] = @"DateTime(Offset)?\.get_(Now|UtcNow|Today)|Stopwatch\.(get_Elapsed|GetTimestamp|GetElapsedTime)|Environment\.get_TickCount",
            ["address"] = ObjectHashes,
            ["object-hashes"] = ObjectHashes,
            ["culture"] = Culture,
            ["locale"] = Culture,
            ["time-zone"] = @"DateTime(Offset)?\.(get_Now|get_Today|ToLocalTime|ToUniversalTime)|TimeZoneInfo\.get_Local",
            ["listing"] = @"Directory(Info)?\.(Get|Enumerate)(Files|Directories|FileSystem)",
            ["libm"] = @"MathF?\.(A?(Sin|Cos|Tan|sin|cos|tan)|Exp|Log|Pow|Cbrt)",
        };

        private readonly Type simulation;
        private readonly MethodInfo setup;

        public Suspects(Type simulation, MethodInfo setup)
        {
            this.simulation = simulation;
            this.setup = setup;
        }

        public void Report(string topic)
        {
            if (!Patterns.TryGetValue(topic, out string pattern)) return;
            var reported = new HashSet<uint>();
            foreach (Call call in ReachableCalls().Where(each => Regex.IsMatch(each.Signature, "^(" + pattern + ")")))
            {
                SourceLine line = SourceLine.Of(call.Caller, call.Offset);
                string function = Members.NameOf(call.Caller.DeclaringType) + "." + call.Caller.Name;
                uint place = Native.sametick_declare_place(Native.Utf8(line.File), line.Number, Native.Utf8(function), 0);
                if (reported.Add(place)) Native.Check(Native.sametick_report_suspect(place));
            }
        }

        private static bool IsUsers(Type type) =>
            !Members.IsOurs(type) && !Regex.IsMatch(type.Assembly.FullName, @"^(System|Microsoft|Mono|mscorlib|netstandard|UnityEngine|Unity)[.,]");

        // Calls through interfaces cannot be followed, so every method counts of each type that is mentioned.
        private List<Call> ReachableCalls()
        {
            var types = new List<Type>();
            var calls = new List<Call>();
            var seen = new HashSet<Type>();
            Action<Type> add = null;
            add = type =>
            {
                if (type == null || type.IsGenericParameter || !seen.Add(type)) return;
                add(type.GetElementType());
                foreach (Type argument in type.GetGenericArguments()) add(argument);
                if (type.IsConstructedGenericType) add(type.GetGenericTypeDefinition());
                else if (!type.HasElementType && IsUsers(type)) types.Add(type);
            };
            add(simulation);
            calls.AddRange(Instructions.CallsIn(setup, add));
            for (int next = 0; next < types.Count; next++)
            {
                const BindingFlags all = Members.Declared | BindingFlags.Static;
                add(types[next].BaseType);
                foreach (MethodBase method in types[next].GetMethods(all).Concat<MethodBase>(types[next].GetConstructors(all)))
                    calls.AddRange(Instructions.CallsIn(method, add));
            }
            return calls;
        }
    }
}
#endif
