// Games with one mistake each: --set fault=NAME. With --set fixed=true, each is its mended twin.
using System;
using System.Collections.Generic;
using System.Globalization;
using Sametick;

namespace Faults
{
    public sealed class Monster
    {
        public int Number;
        public int Mood;
    }

    public sealed class Dungeon : ISimulation
    {
        private readonly string fault;
        private readonly bool isFixed;
        private readonly List<Monster> monsters = new List<Monster>();
        private readonly List<Guid> loot = new List<Guid>();
        private readonly Random dice;
        private int ticks;
        private double score;

        public Dungeon(Run run)
        {
            fault = run.Param("fault", "random");
            isFixed = run.Param("fixed", false);
            dice = new Random((int)run.Seed);
            if (fault == "random" && !isFixed)
                dice = new Random();
        }

        public void Tick(Run run)
        {
            var monster = new Monster { Number = ++ticks, Mood = dice.Next(100) };
            monsters.Add(monster);
            if (fault == "guid")
                loot.Add(isFixed ? new Guid(ticks, 0, 0, new byte[8]) : Guid.NewGuid());
            if (fault == "now")
                score = isFixed ? ticks * run.DeltaTime : DateTime.Now.Ticks;
            if (fault == "string-hash")
                monster.Mood = isFixed ? Fnv(NameOf(monster)) : NameOf(monster).GetHashCode();
            if (fault == "object-hash")
                monster.Mood = isFixed ? monster.Number : monster.GetHashCode();
            if (fault == "culture")
                score += isFixed ? double.Parse("1.5", CultureInfo.InvariantCulture) : double.Parse("1.5");
        }

        private static string NameOf(Monster monster) => monster.Number % 2 == 0 ? "orc" : "troll";

        private static int Fnv(string text)
        {
            uint hash = 2166136261;
            foreach (char letter in text) hash = (hash ^ letter) * 16777619;
            return (int)hash;
        }
    }

    public static class Program
    {
        public static int Main(string[] args)
        {
            Harness.Register("faults", run => new Dungeon(run));
            return Harness.Execute(args);
        }
    }
}
