#if !SAMETICK_RECORDER_ONLY
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;

namespace Sametick
{
    /// <summary>A simulation that the harness can drive. If it is <see cref="IDisposable"/>, that ends its match.</summary>
    public interface ISimulation
    {
        /// <summary>Runs one fixed step.</summary>
        void Tick(Run run);
    }

    /// <summary>Without this, all the fields of the simulation are its state.</summary>
    public interface IShowsState
    {
        /// <summary>Shows all the state, and changes none.</summary>
        void Show(State state);
    }

    /// <summary>Turns on the checks `restore` and `rollback`.</summary>
    public interface ISaves
    {
        /// <summary>Returns the game's own save.</summary>
        byte[] Save();

        /// <summary>Takes what <see cref="Save"/> gave, perhaps in another process.</summary>
        void Load(byte[] save);
    }

    /// <summary>Turns on the check `presentation`.</summary>
    public interface IPresents
    {
        /// <summary>Does what drawing a frame for this player would do.</summary>
        void Present(Run run, int player);
    }

    /// <summary>Turns on the check `pacing`.</summary>
    public interface IFrameLoop
    {
        /// <summary>The game's own loop: calls <see cref="Run.Step"/> for each fixed step that is due.</summary>
        void Frame(Run run, double seconds);
    }

    /// <summary>Gives a program all of sametick's commands.</summary>
    public static unsafe class Harness
    {
        private static readonly List<Delegate> KeptHooks = new List<Delegate>(); // The library keeps only their addresses.
        private static readonly State State = new State();
        private static Run run;
        private static ISimulation game;
        private static Action<State> show;

        private delegate IntPtr SetupHook(IntPtr run, IntPtr context);
        private delegate void Hook(IntPtr handle, IntPtr self);
        private delegate void TeardownHook(IntPtr self);
        private delegate void FrameHook(IntPtr run, IntPtr self, long elapsed);
        private delegate void PresentHook(IntPtr run, IntPtr self, uint player);
        private delegate void LoadHook(IntPtr run, IntPtr self, byte* data, UIntPtr size);

        /// <summary>
        /// Adds a simulation, which `setup` makes anew for each match. Call it before <see cref="Execute"/>. Throws a
        /// <see cref="SametickException"/> if the name is empty or taken.
        /// </summary>
        public static void Register<T>(string name, Func<Run, T> setup, string summary = null) where T : class, ISimulation
        {
            var hooks = new Native.Simulation
            {
                StructSize = (UIntPtr)sizeof(Native.Simulation),
                Name = Native.Lasting(name),
                Summary = Native.Lasting(summary),
                Build = Native.Lasting(Native.Build),
                Setup = Keep<SetupHook>((handle, context) => SetUp(handle, setup)),
                Tick = Keep<Hook>((handle, self) => Guarded(0, none => game.Tick(run))),
                Show = Keep<Hook>((handle, self) => Guarded(handle, Show)),
                Teardown = Keep<TeardownHook>(self => Guarded(0, none => (game as IDisposable)?.Dispose())),
            };
            if (typeof(IFrameLoop).IsAssignableFrom(typeof(T)))
                hooks.Frame = Keep<FrameHook>((handle, self, time) => Guarded(time, elapsed => ((IFrameLoop)game).Frame(run, elapsed / Native.TimePerSecond)));
            if (typeof(IPresents).IsAssignableFrom(typeof(T)))
                hooks.Present = Keep<PresentHook>((handle, self, number) => Guarded(number, player => ((IPresents)game).Present(run, (int)player)));
            if (typeof(ISaves).IsAssignableFrom(typeof(T)))
            {
                hooks.Save = Keep<Hook>((handle, self) => Guarded(handle, Save));
                hooks.Load = Keep<LoadHook>((handle, self, data, size) =>
                    Guarded(new ReadOnlySpan<byte>(data, (int)size).ToArray(), save => ((ISaves)game).Load(save)));
            }
            Native.Check(Native.sametick_register(&hooks));
            ManagedRuntime.AddSimulation(name, typeof(T), setup.Method);
        }

        /// <summary>Whether these arguments of Main are meant for <see cref="Execute"/>, in a program that has other work too.</summary>
        public static bool IsCommand(string[] args) => Native.sametick_is_command(args.Length + 1, Words(args)) != 0;

        /// <summary>
        /// Carries out the arguments of Main, such as `verify`, prints any error, and returns the exit code. The program is
        /// started again for each run, so Main should do little before this call.
        /// </summary>
        public static int Execute(string[] args)
        {
            ManagedRuntime.Register();
            Console.Out.Flush();
            return Native.sametick_main(args.Length + 1, Words(args));
        }

        internal static IntPtr Keep<T>(T hook)
        {
            KeptHooks.Add(hook as Delegate);
            return Marshal.GetFunctionPointerForDelegate(hook);
        }

        private static IntPtr[] Words(string[] args) =>
            new[] { AppDomain.CurrentDomain.FriendlyName }.Concat(args).Append(null).Select(Native.Lasting).ToArray();

        private static IntPtr SetUp<T>(IntPtr handle, Func<Run, T> setup) where T : class, ISimulation
        {
            run = new Run(handle);
            Guarded(setup, make =>
            {
                T made = make(run) ?? throw new SametickException("set-up returned null");
                game = made;
                Singleton<T> whole = made is IShowsState ? null : run.Schema.Singleton<T>();
                if (whole == null) show = ((IShowsState)made).Show;
                else show = state => state.Put(whole, made);
            });
            return IntPtr.Zero;
        }

        private static readonly Action<IntPtr> Show = handle =>
        {
            State.Handle = handle;
            show(State);
            State.Handle = IntPtr.Zero;
        };

        private static void Save(IntPtr handle)
        {
            byte[] save = ((ISaves)game).Save();
            Native.sametick_write_save(handle, save, (UIntPtr)save.Length);
        }

        // No exception may leave a hook. The filter runs before any `using` has closed its phase, so that is the one to blame.
        private static void Guarded<T>(T argument, Action<T> body)
        {
            try { body(argument); }
            catch (Exception error) when (Fail(error)) { }
        }

        private static bool Fail(Exception error)
        {
            IEnumerable<string> lines = error.ToString().Split('\n').Where(line => !line.TrimStart().StartsWith("at Sametick.", StringComparison.Ordinal));
            string text = string.Join("\n", lines).Replace(typeof(SametickException).FullName + ": ", "");
            Native.sametick_fail(run.Handle, Native.Utf8(text));
            return true;
        }
    }
}
#endif
