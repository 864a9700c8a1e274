#if !SAMETICK_RECORDER_ONLY
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Sametick
{
    // Registers .NET or Mono as a runtime: its words for each cause, and what it can vary itself.
    internal static unsafe class ManagedRuntime
    {
        public static readonly bool IsMono = Type.GetType("Mono.Runtime") != null;

        private const uint SeedsHashes = 1;

        private const string ObjectCause = "the hash code of an object reaches the simulation's state";
        private const string ObjectWhy = "a class without a GetHashCode of its own gets one from the object's address, or from how many the " +
                                         "thread has handed out, and so it differs between machines and between matches";
        private const string ObjectHelp = "give each object an id from a counter in the state, and hash, sort and break ties by that";
        private const string CultureCause = "the simulation depends on the user's culture";
        private const string CultureWhy = "Parse, ToString, ToUpper, string interpolation and comparing strings all follow " +
                                          "CultureInfo.CurrentCulture, in which 1.5 may be 1,5 or 15";
        private const string CultureHelp = "pass CultureInfo.InvariantCulture or StringComparison.Ordinal, and use ToUpperInvariant";

        private static readonly Dictionary<string, Suspects> Simulations = new Dictionary<string, Suspects>();
        private static readonly List<object> Spare = new List<object>();

        private delegate void VaryHook(IntPtr factor, uint value);
        private delegate void SuspectsHook(IntPtr simulation, IntPtr topic);

        public static void AddSimulation(string name, Type type, MethodInfo setup) => Simulations[name] = new Suspects(type, setup);

        public static void Register()
        {
            // .NET draws these seeds on first use. Drawn now, they count as start-up, and not as a call of the game's.
            GC.KeepAlive(HashCode.Combine(nameof(Sametick).GetHashCode()));
            Native.Topic[] topics = Topics();
            fixed (Native.Topic* first = topics)
            {
                var runtime = new Native.Runtime
                {
                    StructSize = (UIntPtr)sizeof(Native.Runtime),
                    Name = Native.Lasting(IsMono ? "Mono" : ".NET"),
                    Flags = IsMono ? 0 : SeedsHashes,
                    Environment = Native.Lasting(PinnedEnvironment()),
                    Topics = first,
                    TopicCount = (UIntPtr)topics.Length,
                    Vary = Harness.Keep<VaryHook>((factor, value) => Vary(Marshal.PtrToStringUTF8(factor), value)),
                    ListSuspects = Harness.Keep<SuspectsHook>((simulation, topic) =>
                        Simulations[Marshal.PtrToStringUTF8(simulation)].Report(Marshal.PtrToStringUTF8(topic))),
                };
                Native.Check(Native.sametick_register_runtime(&runtime));
            }
        }

        private static string PinnedEnvironment()
        {
            // Diagnostics name their sockets after the process id, which is the same in all pinned runs. And the
            // thread that compiles hot methods again would move the pinned clock with its sleeps.
            if (!IsMono) return "DOTNET_EnableDiagnostics=0\nDOTNET_TieredCompilation=0";
            // Mono reads source lines only with this option.
            string options = Environment.GetEnvironmentVariable("MONO_ENV_OPTIONS") ?? "";
            return "MONO_DISABLE_SHARED_AREA=1\nMONO_ENV_OPTIONS=" + (options.Contains("--debug") ? options : (options + " --debug").Trim());
        }

        private static Native.Topic[] Topics() => new[]
        {
            Topic("entropy",
                why: "new Random() without a seed, Random.Shared, Guid.NewGuid and RandomNumberGenerator give every process different numbers",
                help: "draw from a generator that is seeded from the match's seed and saved with the state, and take ids from a counter"),
            Topic("start-up",
                varied: "the random numbers that the program drew before Harness.Execute, among them the seed of hash codes",
                cause: IsMono ? null : "the hash code of a string, or a result of HashCode, reaches the simulation's state",
                why: IsMono ? null : ".NET seeds these afresh in each process, and Hashtable, ConcurrentDictionary and the immutable sets are in " +
                                     "their order. A Random that Main makes without a seed has the same effect",
                help: IsMono ? null : "hash strings with a function of your own, such as FNV-1a, and sort with StringComparer.Ordinal"),
            Topic("clock", help: "count ticks instead of reading DateTime.Now, Stopwatch or Environment.TickCount. If a timing only " +
                                 "informs, mark its field [Sametick.Local]"),
            Topic("object-hashes", "address", "the runtime had already handed out hash codes to other objects", ObjectCause, ObjectWhy, ObjectHelp),
            Topic("address", null, "objects lay at other addresses", ObjectCause, ObjectWhy, ObjectHelp),
            Topic("culture", "host", "the current culture was Turkish, with a decimal comma and a dotless i", CultureCause, CultureWhy, CultureHelp),
            Topic("locale", null, null, CultureCause, CultureWhy, CultureHelp),
            Topic("time-zone", help: "work in UTC, with DateTimeKind.Utc or DateTimeOffset, and without ToLocalTime"),
            Topic("listing", help: "sort what Directory.GetFiles and its kin return, with StringComparer.Ordinal"),
            Topic("reuse", why: "a static field outlives the match, so a player who has played before starts from other state"),
            Topic("libm", help: "Math.Sin, Math.Pow and their kin call the platform's library: use tables or fixed-point maths. If you " +
                                "need only one kind of machine, say `portable = false` in the scenario"),
        };

        private static Native.Topic Topic(string name, string check = null, string varied = null, string cause = null, string why = null, string help = null) =>
            new Native.Topic
            {
                Name = Native.Lasting(name),
                Check = Native.Lasting(check),
                Varied = Native.Lasting(varied),
                Cause = Native.Lasting(cause),
                Why = Native.Lasting(why),
                Help = Native.Lasting(help),
            };

        private static void Vary(string factor, uint value)
        {
            if (factor == "culture")
            {
                // Without ICU there is only the invariant culture, and so nothing to depend on.
                try { CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo("tr-TR"); }
                catch (CultureNotFoundException) { }
                return;
            }
            // .NET takes hash codes from a sequence, and Mono from addresses. This moves both.
            for (uint count = 0; count < 37 * value; count++)
            {
                var spare = new byte[count];
                Spare.Add(spare);
                GC.KeepAlive(RuntimeHelpers.GetHashCode(spare));
            }
        }
    }
}
#endif
