#nullable enable

#if NET
using System;
using System.IO;
using System.Reflection;
using System.Runtime.InteropServices;
#endif

namespace Sward
{
    internal static partial class Native
    {
        // On these platforms IL2CPP links the static library into the game. For any other that does,
        // define SWARD_STATIC.
#if !UNITY_EDITOR && (SWARD_STATIC || UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS || UNITY_WEBGL)
        private const string Library = "__Internal";
#else
        private const string Library = "sward_c";
#endif

#if NET
        // Godot loads a game's assembly from memory, and .NET then has no folder to search beside it.
        // An assembly may have only one import resolver, so that is left to the game.
        static Native()
        {
            var context = System.Runtime.Loader.AssemblyLoadContext.GetLoadContext(typeof(Native).Assembly);
            context!.ResolvingUnmanagedDll += FindInBaseDirectory;
        }

        private static IntPtr FindInBaseDirectory(Assembly assembly, string name)
        {
            string file = OperatingSystem.IsWindows() ? $"{name}.dll" : OperatingSystem.IsMacOS() ? $"lib{name}.dylib" : $"lib{name}.so";
            string path = Path.Combine(AppContext.BaseDirectory, file);
            return name == Library && File.Exists(path) ? NativeLibrary.Load(path) : IntPtr.Zero;
        }
#endif
    }
}
