// A simulation in C#, as it was written against version 1.1.
using System.Collections.Generic;
using Sametick;

public sealed class Vault : ISimulation
{
    private readonly List<long> deposits = new List<long>();
    private readonly long rate;
    [Local] public int Frames;

    public Vault(Run run) { rate = run.Param("rate", 3) + (long)run.Seed; }

    public void Tick(Run run) { deposits.Add(deposits.Count * rate); }

    public static int Main(string[] args)
    {
        Harness.Register("vault", run => new Vault(run));
        return Harness.Execute(args);
    }
}
