#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Sward
{
    /// <summary>Native memory and pinned arrays for one call's arguments. It makes no garbage.</summary>
    internal readonly unsafe ref struct Scratch
    {
        private static readonly UTF8Encoding Utf8 = new UTF8Encoding(false, true);

        [ThreadStatic]
        private static Stack<(IntPtr Memory, GCHandle Pin)>? threadsOwn;

        private readonly Stack<(IntPtr Memory, GCHandle Pin)> held;
        // Calls can nest, through a job system's callback, so each frees only what it has added.
        private readonly int heldBefore;

        private Scratch(Stack<(IntPtr, GCHandle)> stack)
        {
            held = stack;
            heldBefore = stack.Count;
        }

        internal static Scratch Open() => new Scratch(threadsOwn ??= new Stack<(IntPtr, GCHandle)>(16));

        internal T* Room<T>(int count) where T : unmanaged
        {
            IntPtr memory = Marshal.AllocHGlobal(checked(sizeof(T) * Math.Max(count, 1)));
            held.Push((memory, default));
            return (T*)memory;
        }

        internal T* Pin<T>(T[]? array) where T : unmanaged
        {
            if (array == null)
            {
                return null;
            }
            var pin = GCHandle.Alloc(array, GCHandleType.Pinned);
            held.Push((IntPtr.Zero, pin));
            return (T*)pin.AddrOfPinnedObject();
        }

        internal byte* Text(string? text)
        {
            if (text == null)
            {
                return null;
            }
            if (text.Contains('\0'))
            {
                throw new ArgumentException("Text for Sward may not hold a NUL.", nameof(text));
            }
            int count = Utf8.GetByteCount(text);
            byte* bytes = Room<byte>(count + 1);
            Utf8.GetBytes(text.AsSpan(), new Span<byte>(bytes, count));
            bytes[count] = 0;
            return bytes;
        }

        public void Dispose()
        {
            while (held.Count > heldBefore)
            {
                var (memory, pin) = held.Pop();
                Marshal.FreeHGlobal(memory);
                if (pin.IsAllocated)
                {
                    pin.Free();
                }
            }
        }
    }
}
