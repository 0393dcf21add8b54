#nullable enable

using System;
using System.Collections.Generic;
using System.Text;

namespace Sward
{
    /// <summary>Converts the native library's UTF-8 text to strings.</summary>
    internal static unsafe class Strings
    {
        private static readonly Dictionary<IntPtr, string> Names = new Dictionary<IntPtr, string>();

        internal static string Copy(byte* text) => Encoding.UTF8.GetString(Bytes(text));

        /// <summary>Converts a name, and caches the string by its address, which never changes.</summary>
        internal static string Name(byte* text)
        {
            lock (Names)
            {
                if (!Names.TryGetValue((IntPtr)text, out var known))
                {
                    Names[(IntPtr)text] = known = Copy(text);
                }
                return known;
            }
        }

        private static ReadOnlySpan<byte> Bytes(byte* text)
        {
            int length = 0;
            while (text != null && text[length] != 0)
            {
                length++;
            }
            return new ReadOnlySpan<byte>(text, length);
        }
    }
}
