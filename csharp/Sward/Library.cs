#nullable enable

using System;

namespace Sward
{
    /// <summary>The functions that need neither a world nor a world file.</summary>
    public static partial class SwardLibrary
    {
        /// <summary>Pass this as a list of layers to select those with collision.</summary>
        public const string CollidingLayers = "\tcolliding";
    }

    /// <summary>Thrown when a call fails. The call has changed nothing.</summary>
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
        /// <summary>Creates a transform with no rotation and a scale of 1.</summary>
        public SwardTransform(ulong id, SwardVec3 position)
        {
            Position = position;
            Id = id;
            Rotation = new SwardQuat(0, 0, 0, 1);
            Scale = new SwardVec3f(1, 1, 1);
            Custom = 0;
        }
    }
}
