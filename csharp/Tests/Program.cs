// Tests what the C# binding adds to the C ABI. It runs in the folder of the C examples.

using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using Sward;

#if NET
// Given the native library's folder, it runs itself from memory, which is how Godot loads a game.
if (args is [var folder])
{
    AppDomain.CurrentDomain.SetData("APP_CONTEXT_BASE_DIRECTORY", folder);
    using var own = File.OpenRead(typeof(Program).Assembly.Location);
    var context = new System.Runtime.Loader.AssemblyLoadContext("game", isCollectible: true);
    context.LoadFromStream(own).EntryPoint!.Invoke(null, [Array.Empty<string>()]);
    return;
}
#endif

using var file = SwardWorldFile.Load("forest.toml");
var around = new SwardRegion();
DefinitionsCarryTextAndArrays();
WaterAndRowsAreThoseOfAFile();
PlantsGrowOnASurfaceAndGoWithIt();
FailuresAreExceptions();
AJobSystemGrowsTheWorld();
AFrameMakesNoGarbage();
ATaskSavesASnapshot();

static void Expect(bool holds, string claim = "", [CallerLineNumber] int line = 0)
{
    if (!holds)
    {
        throw new InvalidOperationException($"Line {line} does not hold. {claim}");
    }
}

static T Thrown<T>(Action action) where T : Exception
{
    try
    {
        action();
    }
    catch (T exception)
    {
        return exception;
    }
    throw new InvalidOperationException($"No {typeof(T).Name} was thrown.");
}

void DefinitionsCarryTextAndArrays()
{
    float[] heights = [0, 1, 2, 4];
    byte[] text = """
        format = 1
        ground = { heightmap = "a.r32", spacing = 40, byte_order = "little" }
        meshes."Föhre" = { size = [2, 9, 2] }
        layers = [{ name = "森", align = true, meshes = [{ mesh = "Föhre", range = [0, 0.5] }] }]
        """u8.ToArray();
    using var read = SwardWorldFile.FromMemory("a.toml", [
        new SwardMemoryFile { Path = "a.toml", Bytes = text },
        new SwardMemoryFile { Path = "a.r32", Bytes = MemoryMarshal.AsBytes<float>(heights).ToArray() },
    ]);
    using var fromFile = SwardWorld.FromFile(new SwardWorldDef(), read);
    var ground = new SwardGroundDef { Columns = 2, Rows = 2, Heights = heights, Spacing = new SwardVec2(40, 40) };
    using var world = SwardWorld.Create(new SwardWorldDef(), new SwardRulesDef(), ground);
    world.SetMesh(new SwardMeshDef { Name = "Föhre", BoundsMin = new SwardVec3(-1, 0, -1), BoundsMax = new SwardVec3(1, 9, 1) });
    world.SetLayer(new SwardLayerDef { Name = "森", Align = true, Meshes = [new() { Mesh = "Föhre", Range = new SwardRange(0, 0.5) }] });
    Expect(world.Digest(around) == fromFile.Digest(around) && world.Digest(around) != 0);

    world.AddViewer(new SwardViewerDef());
    world.Settle();
    var id = world.Events()[0].Batch;
    var batch = world.Batch(id);
    var transforms = new SwardTransform[batch.Capacity];
    Expect(batch.Layer == "森" && batch.Mesh == "Föhre" && batch.CastsShadow && !batch.Collision);
    Expect(world.BatchTransforms(id, SwardAxes.Sward, transforms) == batch.Instances.Length);
    Expect(BitConverter.Int32BitsToSingle((int)batch.Instances[^1][2]) == transforms[^1].Position.Y);
    Expect(world.TryFind("森", transforms[0].Id, out var kept) == SwardResult.Ok);
    world.Dispose();
    Expect(kept is { Exists: true, Solid.Kind: SwardSolidKind.Box, Layer: "森" });
}

void WaterAndRowsAreThoseOfAFile()
{
    byte[] text = """
        format = 1
        ground.flat = 0
        masks.wet.value = 0.5
        meshes.post = { size = [2, 9, 2] }
        paths.road = { points = [[0, 20], [10, 25], [30, 20]], smooth = true }
        water = [{ polygon = [[0, 0], [20, 0], [0, 20]], level = 2 }]
        rows = [{ name = "avenue", path = "road", spacing = 5, offset = [-3, 3], meshes = [{ mesh = "post" }] }]
        layers = [{ name = "reeds", depth = [1, 3], mask = [{ name = "wet", range = [0, 0.8], invert = true }], meshes = [{ mesh = "post" }] }]
        """u8.ToArray();
    using var read = SwardWorldFile.FromMemory("a.toml", [new SwardMemoryFile { Path = "a.toml", Bytes = text }]);
    using var fromFile = SwardWorld.FromFile(new SwardWorldDef(), read);
    using var world = SwardWorld.Create(new SwardWorldDef(), new SwardRulesDef(), new SwardGroundDef());
    world.SetMesh(new SwardMeshDef { Name = "post", BoundsMin = new SwardVec3(-1, 0, -1), BoundsMax = new SwardVec3(1, 9, 1) });
    world.SetMask(new SwardMaskDef { Name = "wet", Outside = 0.5 });
    world.SetPath(new SwardPathDef { Name = "road", Points = [new(0, 20), new(10, 25), new(30, 20)], Smooth = true });
    world.SetRow(new SwardRowDef { Name = "avenue", Path = "road", Spacing = 5, Offsets = [-3, 3], Meshes = [new() { Mesh = "post" }] });
    world.SetLayer(new SwardLayerDef
    {
        Name = "reeds",
        Depth = new SwardRange(1, 3),
        Masks = [new() { Name = "wet", Range = new SwardRange(0, 0.8), Invert = true }],
        TintColors = [0x80a040, 0xffffff],
        Meshes = [new() { Mesh = "post" }],
    });
    var dry = world.Digest(around);
    var outline = new SwardArea { Kind = SwardAreaKind.Polygon, Points = [new(0, 0), new(20, 0), new(0, 20)] };
    var pond = world.AddWater(new SwardWaterDef { Kind = SwardWaterKind.Lake, Outline = outline, Level = 2 });
    Expect(world.Digest(around) == fromFile.Digest(around) && world.Digest(around) != dry && dry != 0);

    var (levels, groups) = (new double[2], new SwardPlacedId[1]);
    world.SetWaterLevel(pond, 4);
    world.WaterLevelsAt([new(2, 2), new(19, 19)], levels);
    Expect(levels is [4, double.NegativeInfinity] && world.Digest(around) == dry);
    world.Settle();
    Expect(world.RowGroups("avenue", groups) == 1 && world.Placed(groups[0]) is { IsRow: true, Transforms.Length: > 10 });
}

void PlantsGrowOnASurfaceAndGoWithIt()
{
    using var world = SwardWorld.Create(new SwardWorldDef(), new SwardRulesDef(), new SwardGroundDef { IsAbsent = true });
    world.SetMesh(new SwardMeshDef { Name = "leaf", BoundsMin = new SwardVec3(-0.1, 0, -0.1), BoundsMax = new SwardVec3(0.1, 0.1, 0.1) });
    world.SetLayer(new SwardLayerDef { Name = "ivy", On = "walls", Spacing = 0.5, Mask = "vertex_green", Meshes = [new() { Mesh = "leaf" }] });
    world.AddViewer(new SwardViewerDef());
    SwardVec3f[] corners = [new(0, 0, 0), new(9, 0, 0), new(9, 9, 0), new(0, 9, 0)];
    var (green, black) = (new SwardVertexColor(0, 1, 0, 1), new SwardVertexColor(0, 0, 0, 1));
    using var wall = SwardTriangles.Create(corners, [0, 1, 2, 0, 2, 3], [green, green, black, black]);
    var id = world.AddSurface(new SwardSurfaceDef { Name = "walls" }, wall);
    world.Settle();
    // The wall has room for 374, and the mask keeps half of them.
    Expect(world.Stats().Instances is > 150 and < 225);

    world.MoveSurface(id, new SwardVec3(0, 0, 5), new SwardQuat(0, 0, 0, 1));
    world.Settle();
    Expect(world.SurfaceMesh(id) is { Name: "walls", Vertices.Length: 4, Transform.Position.Z: 5 });
    Expect(world.InSphere(new SwardVec3(4, 1, 5), 1, null, new SwardFound[64]) > 5);
    using var nothing = SwardTriangles.Create([], [], []);
    world.SetSurface(id, new SwardSurfaceDef { Name = "walls" }, nothing);
    world.Settle();
    Expect(world.Stats().Instances == 0);
    world.RemoveSurface(id);
}

void FailuresAreExceptions()
{
    var world = SwardWorld.FromFile(new SwardWorldDef(), file);
    Expect(Thrown<SwardException>(() => world.Tick(double.NaN)).Code == SwardResult.ErrorInvalid);
    Expect(Thrown<SwardException>(() => world.Remove("Föhren", 1)).Message.Contains("\"Föhren\""));
    Expect(Thrown<SwardException>(() => world.RemoveViewer(SwardViewerId.None)).Code == SwardResult.ErrorStaleId);
    Expect(Thrown<SwardException>(() => SwardWorldFile.Load("nowhere.toml")).Code == SwardResult.ErrorFile);
    Thrown<ArgumentException>(() => world.Remove("pines\0 and more", 1));
    Thrown<ArgumentNullException>(() => world.AddViewer(null!));
    Expect(Thrown<SwardException>(() => world.RemoveIn(new SwardArea { Radius = 9 }, "")).Message.Contains("empty"));
    world.Dispose();
    world.Dispose();
    Thrown<ObjectDisposedException>(() => world.Tick(0));
}

void AJobSystemGrowsTheWorld()
{
    var tasks = new List<SwardTask>();
    bool isFull = true;
    var def = new SwardWorldDef { Threads = 2, BudgetMs = 60_000 };
    def.UseJobSystem(task => tasks.Add(isFull ? throw new TimeoutException() : task));
    using var world = SwardWorld.FromFile(def, file);
    world.AddViewer(new SwardViewerDef());
    GC.Collect();
    Thrown<TimeoutException>(() => world.Tick(0));
    isFull = false;
    for (int frame = 0; frame < 1000 && !world.IsSettled(); frame++)
    {
        world.Tick(0);
        Parallel.ForEach(tasks, task => task.Run());
    }
    Expect(world.IsSettled() && world.Stats().Instances > 10_000);
}

void ATaskSavesASnapshot()
{
    using var world = SwardWorld.FromFile(new SwardWorldDef(), file);
    world.Raise(new SwardVec2(5, 5), 4, -2);
    var expected = world.Save().ToArray();
    using var snapshot = world.Snapshot();
    var saving = Task.Run(() => snapshot.Bytes().ToArray());
    world.Raise(new SwardVec2(5, 5), 9, 3);
    Expect(saving.Result.SequenceEqual(expected) && !world.Save().SequenceEqual(expected));
}

void AFrameMakesNoGarbage()
{
    var def = new SwardWorldDef { MakesDeltas = true, BudgetMs = 60_000 };
    def.UseJobSystem(task => task.Run());
    using var world = SwardWorld.FromFile(def, file);
    using var client = SwardWorld.FromFile(new SwardWorldDef(), file);
    client.Load(world.Save());
    var player = world.AddViewer(new SwardViewerDef { ColliderRange = 20 });
    world.TrackActor(1, new SwardActorDef(), new SwardTransform(0, new SwardVec3(60, 10, 0)));
    world.Settle();
    var (fan, matrices, found, pushes) = (new SwardWindSourceDef(), new SwardMatrix[1024], new SwardFound[4], new SwardPushBlock[16]);
    using var set = SwardDrawSet.Create(new SwardDrawDef());
    var bytes = new byte[16384 * 48];
    var (before, seen) = (0L, new int[5]);
    for (int frame = 0; frame < 300; frame++)
    {
        before = frame == 20 ? GC.GetAllocatedBytesForCurrentThread() : before;
        var (seconds, at) = (frame / 60.0, new SwardVec3(0.4 * frame, 10, 0));
        world.MoveViewer(player, at);
        world.Raise(new SwardVec2(at.X, 0), 3, -0.01);
        world.SetBender(seconds, 1, at, 1, 1.5);
        world.SetWindSource(seconds, 2, fan);
        world.Tick(seconds);
        foreach (ref readonly var change in world.Events())
        {
            if (change.Kind == SwardEventKind.Added && world.MeshWind(world.Batch(change.Batch).Mesh, false).Bound > 0)
            {
                seen[0] += world.BatchMatrices(change.Batch, SwardAxes.Unity, default, matrices);
            }
        }
        foreach (ref readonly var change in set.Sync(world, new SwardCamera { Position = at, FieldOfView = 60, Height = 1080 }))
        {
            if (change.Kind == SwardChangeKind.Dirty)
            {
                set.Write(change.Part, change.First, change.End, at, bytes);
                seen[4] += set.Part(change.Part).Mesh.Length;
            }
        }
        foreach (ref readonly var change in world.ColliderEvents())
        {
            seen[1] += change.Layer.Length;
        }
        foreach (ref readonly var change in world.FollowEvents())
        {
            seen[2] += change.OwnerKind == SwardOwnerKind.Actor ? 1 : 0;
        }
        seen[3] += world.Pushes(at, false, pushes) + world.TakeGroundChanges().Length;
        if (world.InSphere(at, 2, SwardLibrary.CollidingLayers, found) > 0)
        {
            world.Remove(found[0].Layer, found[0].Transform.Id);
        }
        Expect(world.TryNearest(new SwardVec3(9000, 0, 0), 5, null, out _) == SwardResult.ErrorNotResident);
        client.ApplyDelta(world.TakeDelta());
    }
    long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
    Expect(garbage == 0, $"There are {garbage} bytes of garbage.");
    Expect(seen.All(count => count > 0) && client.Digest(around) == world.Digest(around));
}
