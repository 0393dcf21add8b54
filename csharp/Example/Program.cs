// A small game loop in C#. It walks through forest.toml, digs a pit and fells some trees, and reads
// each batch as matrices in Unity's axes.

using Sward;

using var file = SwardWorldFile.Load(args.Length > 0 ? args[0] : "forest.toml");
using var world = SwardWorld.FromFile(new SwardWorldDef(), file);
var player = world.AddViewer(new SwardViewerDef());
world.Settle(); // Waits for the first chunks, as behind a loading screen.

var drawn = new Dictionary<SwardBatchId, int>();
var matrices = new SwardMatrix[1024];
for (int frame = 0; frame <= 80; frame++)
{
    world.MoveViewer(player, new SwardVec3(0.5 * frame, 12, 0));
    if (frame == 20)
    {
        world.Raise(new SwardVec2(30, 5), 8, -3);
        world.RemoveIn(new SwardArea { Center = new SwardVec2(50, -10), Radius = 12 }, "pines");
    }
    world.Tick(frame / 60.0);
    foreach (ref readonly var change in world.Events())
    {
        if (change.Kind is SwardEventKind.Added or SwardEventKind.Changed)
        {
            drawn[change.Batch] = world.BatchMatrices(change.Batch, SwardAxes.Unity, default, matrices);
        }
        else if (change.Kind == SwardEventKind.Removed)
        {
            drawn.Remove(change.Batch);
        }
    }
}

Console.WriteLine($"{drawn.Values.Sum()} plants. The pines sway by up to {world.MeshWind("pine", false).Bound:F2} m.");
Console.WriteLine($"Digest: {world.Digest(new SwardRegion { Center = new SwardVec2(40, 0) }):x16}");
