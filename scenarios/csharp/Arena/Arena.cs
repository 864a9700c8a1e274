// Two armies fight over an arena, in lockstep. As in Unity Entities, components are unmanaged structs in arrays, and
// systems run in a fixed-step group. Positions are whole numbers, so every machine gets the same ones.
using System;
using System.IO;
using Sametick;

namespace Arena
{
    public struct Position { public int X, Y; }

    public struct Unit { public byte Team; public short Health; public bool IsCharging; public int Cooldown; }

    public struct Match { public uint Random; public int RallyX0, RallyX1, Kills; }

    public sealed class World
    {
        public Position[] Positions;
        public Unit[] Units;
        public Match Match;

        public int Next(int bound)
        {
            Match.Random = Match.Random * 1664525 + 1013904223;
            return (int)((Match.Random >> 8) % (uint)bound);
        }
    }

    public interface ISystem
    {
        void OnUpdate(World world);
    }

    public struct SpawnSystem : ISystem
    {
        public void OnUpdate(World world)
        {
            for (int entity = 0; entity < world.Units.Length; entity++)
            {
                if (world.Units[entity].Health > 0) continue;
                int team = entity % 2;
                world.Units[entity] = new Unit { Team = (byte)team, Health = 30 };
                world.Positions[entity] = new Position { X = team == 0 ? -400 : 400, Y = world.Next(400) };
            }
        }
    }

    public struct MoveSystem : ISystem
    {
        public void OnUpdate(World world)
        {
            for (int entity = 0; entity < world.Units.Length; entity++)
            {
                int gap = (world.Units[entity].Team == 0 ? world.Match.RallyX0 : world.Match.RallyX1) - world.Positions[entity].X;
                world.Units[entity].IsCharging = Math.Abs(gap) > 100;
                world.Positions[entity].X += Math.Sign(gap) * (world.Units[entity].IsCharging ? 25 : 5);
                world.Positions[entity].Y += world.Next(11) - 5;
            }
        }
    }

    public struct FightSystem : ISystem
    {
        public void OnUpdate(World world)
        {
            Unit[] units = world.Units;
            for (int entity = 0; entity < units.Length; entity++)
            {
                if (units[entity].Health <= 0 || --units[entity].Cooldown > 0) continue;
                int foe = NearFoe(world, entity);
                if (foe < 0) continue;
                units[entity].Cooldown = 4;
                units[foe].Health -= (short)(5 + world.Next(10));
                if (units[foe].Health <= 0) world.Match.Kills++;
            }
        }

        private static int NearFoe(World world, int entity)
        {
            Position own = world.Positions[entity];
            for (int foe = 1 - entity % 2; foe < world.Units.Length; foe += 2)
            {
                int distance = Math.Abs(world.Positions[foe].X - own.X) + Math.Abs(world.Positions[foe].Y - own.Y);
                if (world.Units[foe].Health > 0 && distance < 150) return foe;
            }
            return -1;
        }
    }

    // The fixed-step group, and all that sametick needs to know of the game.
    public sealed class Game : ISimulation, IShowsState, IFrameLoop, ISaves
    {
        private readonly ISystem[] systems = { new SpawnSystem(), new MoveSystem(), new FightSystem() };
        private readonly Phase[] phases;
        private readonly Component<Position> position;
        private readonly Component<Unit> unit;
        private readonly Singleton<Match> match;
        private readonly Input<long> rally;
        private readonly World world;
        private double backlog;

        public Game(Run run)
        {
            phases = Array.ConvertAll(systems, system => run.Phase(system.GetType().Name));
            position = run.Schema.Component<Position>();
            unit = run.Schema.Component<Unit>();
            match = run.Schema.Singleton<Match>();
            run.Schema.Players(2);
            rally = run.Schema.IntInput("rally", -100, 100);
            int count = run.Param("units", 40);
            if (count < 2) run.RefuseParam("units", "must be at least 2");
            world = new World { Positions = new Position[count], Units = new Unit[count], Match = { Random = (uint)run.Seed } };
        }

        public void Frame(Run run, double seconds)
        {
            for (backlog += seconds; backlog >= run.DeltaTime && run.Step(this);) backlog -= run.DeltaTime;
        }

        public void Tick(Run run)
        {
            world.Match.RallyX0 = (int)run.Read(rally, 0);
            world.Match.RallyX1 = (int)run.Read(rally, 1);
            for (int index = 0; index < systems.Length; index++)
            {
                using (phases[index].Enter()) systems[index].OnUpdate(world);
            }
        }

        public void Show(State state)
        {
            state.PutTable(position, new ReadOnlySpan<Position>(world.Positions));
            state.PutTable(unit, new ReadOnlySpan<Unit>(world.Units));
            state.Put(match, world.Match);
        }

        public byte[] Save()
        {
            var bytes = new MemoryStream();
            var writer = new BinaryWriter(bytes);
            Transfer(value =>
            {
                writer.Write(value);
                return value;
            });
            return bytes.ToArray();
        }

        public void Load(byte[] save)
        {
            var reader = new BinaryReader(new MemoryStream(save));
            Transfer(value => reader.ReadInt32());
        }

        private void Transfer(Func<int, int> pass)
        {
            Match old = world.Match;
            world.Match = new Match { Random = (uint)pass((int)old.Random), RallyX0 = pass(old.RallyX0), RallyX1 = pass(old.RallyX1), Kills = pass(old.Kills) };
            for (int entity = 0; entity < world.Units.Length; entity++)
            {
                Unit each = world.Units[entity];
                world.Positions[entity] = new Position { X = pass(world.Positions[entity].X), Y = pass(world.Positions[entity].Y) };
                world.Units[entity] = new Unit
                {
                    Team = (byte)pass(each.Team),
                    Health = (short)pass(each.Health),
                    IsCharging = pass(each.IsCharging ? 1 : 0) != 0,
                    Cooldown = pass(each.Cooldown),
                };
            }
        }
    }

    public static class Program
    {
        public static int Main(string[] args)
        {
            Harness.Register("arena", run => new Game(run), "Two armies fight, in lockstep");
            return Harness.Execute(args);
        }
    }
}
