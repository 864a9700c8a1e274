// Claims about reflection and the recorder, for test_csharp.py. Each throws, or prints "holds".
using System;
using System.Collections.Generic;
using System.Linq;
using Sametick;

namespace Probes
{
    public enum Team : byte { Red, Blue }

    public struct Vector { public float X, Y; }

    public unsafe struct Cell
    {
        public bool IsWall;
        public double Height;
        public char Letter;
        public Team Team;
        [Local] public IntPtr Texture;
        public fixed short Weights[3];
    }

    public class Unit
    {
        public int Health { get; set; }
        public string Name = "";
        public List<Vector> Path = new List<Vector>();
        public int? Order;
    }

    public sealed class Archer : Unit { public int Arrows; }

    // All that has a fixed shape.
    public class World
    {
        public Vector Origin;
        public Cell[] Cells = new Cell[300];
        public List<Unit> Units = new List<Unit> { new Unit(), new Unit() };
        public Dictionary<int, Vector> Flags = new Dictionary<int, Vector> { [-1] = default(Vector) };
        public Queue<long> Events = new Queue<long>();
        public List<int> Scores = new List<int> { 1 };
        public Unit Hero = new Unit();
        [Local] public object Window;
        private int secret;

        [Local] public int Frames { get; set; }

        public int Peek() => secret++;
    }

    public sealed class Link { public Link Next; public int Value; public OpenWorld World; }

    // And what is spelled out.
    public sealed class OpenWorld : World
    {
        public HashSet<string> Tags = new HashSet<string> { "a", "b" };
        public Dictionary<string, int> Stock = new Dictionary<string, int> { ["gold"] = 1, ["wood"] = 2 };
        public List<Link> Links = new List<Link> { new Link(), new Link() };
        public Random Dice = new Random(1);
        public object Anything;
        public int[,] Grid = new int[2, 3];
    }

    public sealed class Thrower : ISimulation
    {
        private readonly Phase move;
        private readonly string mistake;
        private object held = "";
        private int ticks;

        public Thrower(Run run)
        {
            move = run.Phase("Move");
            mistake = run.Param("mistake", "");
        }

        public void Tick(Run run)
        {
            using (move.Enter())
            {
                if (++ticks == 3) held = mistake == "null" ? null : (object)new List<IntPtr> { IntPtr.Zero };
                ticks += held.ToString().Length;
            }
        }
    }

    public static unsafe class Program
    {
        private static Recorder Ring() => new Recorder(new RecorderOptions { RingBytes = 1 << 20 });

        private static void Require(bool holds, string claim)
        {
            if (!holds) throw new InvalidOperationException("not so: " + claim);
        }

        private static void SetWeight(World world, short weight)
        {
            fixed (Cell* cell = &world.Cells[299]) cell->Weights[2] = weight;
        }

        private static ulong DigestAfter(Action<OpenWorld> change)
        {
            var world = new OpenWorld();
            world.Links[0].World = world;
            using (Recorder recorder = Ring())
            {
                Singleton<OpenWorld> whole = recorder.Schema.Singleton<OpenWorld>();
                change(world);
                recorder.Begin(0).Put(whole, world);
                return recorder.End();
            }
        }

        private static void Changes()
        {
            Action<OpenWorld>[] changes =
            {
                w => { }, w => w.Origin.Y = -0f, w => w.Cells[299].IsWall = true, w => w.Cells[0].Height = 1, w => w.Cells[0].Letter = 'a',
                w => w.Cells[0].Team = Team.Blue, w => SetWeight(w, 1), w => w.Cells = null, w => w.Cells = new Cell[0],
                w => w.Units[1].Health = 1, w => w.Units[1].Name = null, w => w.Units[1].Name = "é", w => w.Units[1].Order = 0,
                w => w.Units[1].Path.Add(default(Vector)), w => w.Units[1].Path.Add(new Vector { Y = 1 }), w => w.Units[1].Path = null,
                w => w.Units[1] = null, w => w.Units[1] = new Archer(), w => w.Units[1] = new Archer { Arrows = 1 }, w => w.Units.RemoveAt(0),
                w => w.Flags[-1] = new Vector { X = 1 }, w => w.Flags[3] = default(Vector), w => w.Events.Enqueue(0), w => w.Scores[0] = 2,
                w => w.Hero = null, w => w.Hero.Health = 1, w => w.Peek(), w => w.Tags.Add("c"), w => w.Stock["gold"] = 2,
                w => w.Links[0].Next = w.Links[1], w => w.Links[0].Next = w.Links[0], w => w.Links[0].Next = new Link { Value = 1 },
                w => w.Links[1].World = w, w => w.Dice.Next(), w => w.Anything = 1, w => w.Anything = "1", w => w.Grid[1, 2] = 1,
                w => w.Grid = new int[3, 2],
            };
            List<ulong> digests = changes.Select(DigestAfter).ToList();
            for (int index = 0; index < digests.Count; index++) Require(digests.IndexOf(digests[index]) == index, $"change {index} gives a new digest");
        }

        private static void NonChanges()
        {
            Action<OpenWorld>[] changes =
            {
                w => w.Window = new IntPtr(1), w => w.Frames = 1, w => w.Cells[0].Texture = new IntPtr(1), w => w.Scores.Capacity = 99,
                w => w.Tags = new HashSet<string> { "b", "a" }, w => w.Stock = new Dictionary<string, int> { ["wood"] = 2, ["gold"] = 1 },
                w => { fixed (Cell* cell = w.Cells) ((byte*)cell)[1] = 1; }, // Padding.
            };
            ulong plain = DigestAfter(w => { });
            for (int index = 0; index < changes.Length; index++) Require(DigestAfter(changes[index]) == plain, $"change {index} leaves the digest");
        }

        private static void Tables()
        {
            Cell[] cells = { new Cell { IsWall = true, Height = 2 }, new Cell { Letter = 'x', Team = Team.Blue } };
            ulong[] ids = { 9, 4 };
            using (Recorder recorder = Ring())
            {
                Component<Cell> cell = recorder.Schema.Component<Cell>();
                recorder.Begin(0).PutTable(cell, new ReadOnlySpan<Cell>(cells), ids);
                ulong asTable = recorder.End();
                State state = recorder.Begin(1);
                for (int row = 0; row < cells.Length; row++) state.Put(cell, ids[row], cells[row]);
                Require(recorder.End() == asTable, "a table has the digest of its rows");
            }
        }

        private static void Allocations()
        {
            var world = new World();
            world.Units[0].Path.Add(default(Vector));
            world.Events.Enqueue(1);
            using (Recorder recorder = Ring())
            {
                Singleton<World> whole = recorder.Schema.Singleton<World>();
                Input<long> push = recorder.Schema.IntInput("push", 0, 9);
                long before = 0;
                for (uint tick = 0; tick < 200; tick++)
                {
                    if (tick == 5) before = GC.GetAllocatedBytesForCurrentThread();
                    world.Units[1].Health++;
                    recorder.Begin(tick).Put(whole, world);
                    recorder.Input(push, 0, 1L);
                    recorder.End();
                }
                long allocated = GC.GetAllocatedBytesForCurrentThread() - before;
                Require(before > 0 && allocated == 0, $"steady ticks allocate nothing, and not {allocated} bytes");
            }
        }

        private static void Refused(Action action, string words)
        {
            try { action(); }
            catch (SametickException error) when (error.Message.Contains(words)) { return; }
            Require(false, "it is refused with: " + words);
        }

        private static void Misuse()
        {
            Refused(() => new Recorder(new RecorderOptions()).Dispose(), "ring_bytes");
            using (Recorder recorder = Ring()) Refused(() => recorder.Schema.Component<KeyValuePair<int, IntPtr>>("Pair"), "`Pair.value` is a pointer");
            using (Recorder recorder = Ring())
            {
                Singleton<OpenWorld> whole = recorder.Schema.Singleton<OpenWorld>();
                State state = recorder.Begin(0);
                Refused(() => state.Put(whole, new OpenWorld { Anything = IntPtr.Zero }), "`OpenWorld.Anything`");
                Refused(() => recorder.End(), "");
                Refused(() => state.Put(whole, new OpenWorld()), "NULL");
            }
        }

        private static void Traces()
        {
            foreach (string name in new[] { "a", "b" })
            {
                var world = new World();
                using (var recorder = new Recorder(new RecorderOptions { Path = name + ".trace" }))
                {
                    Singleton<World> whole = recorder.Schema.Singleton<World>();
                    world.Units[1].Health = name == "a" ? 0 : 9;
                    world.Origin.Y = name == "a" ? 0 : 0.5f;
                    SetWeight(world, (short)(name == "a" ? 0 : 7));
                    recorder.Begin(0).Put(whole, world);
                    recorder.End();
                }
            }
        }

        public static int Main(string[] args)
        {
            Harness.Register("thrower", run => new Thrower(run));
            if (Harness.IsCommand(args)) return Harness.Execute(args);
            var probes = new Dictionary<string, Action>
            {
                ["changes"] = Changes,
                ["non-changes"] = NonChanges,
                ["tables"] = Tables,
                ["allocations"] = Allocations,
                ["misuse"] = Misuse,
                ["traces"] = Traces,
            };
            probes[args[0]]();
            Console.WriteLine("holds");
            return 0;
        }
    }
}
