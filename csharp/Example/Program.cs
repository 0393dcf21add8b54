// A small game loop in C#. It walks through forest.toml, digs a pit and fells some trees, and keeps
// each part as matrices in Unity's axes.

using System.Runtime.InteropServices;
using Sward;

using var file = SwardWorldFile.Load(args.Length > 0 ? args[0] : "forest.toml");
using var world = SwardWorld.FromFile(new SwardWorldDef(), file);
var player = world.AddViewer(new SwardViewerDef());
world.Settle(); // Waits for the first chunks, as behind a loading screen.

using var set = SwardDrawSet.Create(new SwardDrawDef { Layout = SwardLayout.Matrix4x4, Axes = SwardAxes.Unity });
var drawn = new Dictionary<uint, SwardMatrix[]>();
for (int frame = 0; frame <= 80; frame++)
{
    world.MoveViewer(player, new SwardVec3(0.5 * frame, 12, 0));
    if (frame == 20)
    {
        world.Raise(new SwardVec2(30, 5), 8, -3);
        world.RemoveIn(new SwardArea { Center = new SwardVec2(50, -10), Radius = 12 }, "pines");
    }
    world.Tick(frame / 60.0);
    var camera = new SwardCamera { Position = new SwardVec3(0.5 * frame, 12, 0), FieldOfView = 60, Height = 1080 };
    foreach (ref readonly var change in set.Sync(world, camera))
    {
        switch (change.Kind)
        {
            case SwardChangeKind.Added:
                drawn[change.Part] = new SwardMatrix[set.Part(change.Part).Capacity];
                break;
            case SwardChangeKind.Dirty:
                var slots = drawn[change.Part].AsSpan((int)change.First);
                set.Write(change.Part, change.First, change.End, default, MemoryMarshal.AsBytes(slots));
                break;
            case SwardChangeKind.Removed:
                drawn.Remove(change.Part);
                break;
        }
    }
}

Console.WriteLine($"{drawn.Keys.Sum(part => set.Part(part).Count)} plants. The pines sway by up to {world.MeshWind("pine", false).Bound:F2} m.");
Console.WriteLine($"Digest: {world.Digest(new SwardRegion { Center = new SwardVec2(40, 0) }):x16}");
