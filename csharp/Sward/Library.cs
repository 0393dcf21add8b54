#nullable enable

using System;

namespace Sward
{
    /// <summary>What needs no world.</summary>
    public static partial class SwardLibrary
    {
        /// <summary>As a list of layers: those with collision.</summary>
        public const string CollidingLayers = "\tcolliding";
    }

    /// <summary>A call was refused, and has changed nothing.</summary>
    public sealed class SwardException : Exception
    {
        private SwardException(SwardResult code, string message) : base(message)
        {
            Code = code;
        }

        /// <summary>The kind of failure.</summary>
        public SwardResult Code { get; }

        internal static unsafe void Check(SwardResult result)
        {
            SwardTask.RethrowFromJobSystem();
            if (result != SwardResult.Ok)
            {
                throw new SwardException(result, Strings.Copy(Native.sward_last_error()));
            }
        }
    }

    public partial struct SwardTransform
    {
        /// <summary>Upright, unturned and at scale 1.</summary>
        public SwardTransform(ulong id, SwardVec3 position)
        {
            Position = position;
            Id = id;
            Rotation = new SwardQuat(0, 0, 0, 1);
            Scale = new SwardVec3f(1, 1, 1);
            Custom = 0;
        }
    }

    internal static partial class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        private const string Library = "__Internal";
#else
        private const string Library = "sward_c";
#endif
    }
}
