#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Sward
{
    public sealed partial class SwardWorldDef
    {
        /// <summary>
        /// Generates chunks on your own job system or thread pool, so that Sward starts no threads.
        /// The callback should schedule the task to run soon, and must not call into its world.
        /// Sward keeps a reference to the callback until the program exits.
        /// </summary>
        public void UseJobSystem(Action<SwardTask> spawn)
        {
            (Spawn, SpawnContext) = SwardTask.Register(spawn ?? throw new ArgumentNullException(nameof(spawn)));
        }
    }

    /// <summary>
    /// A job that generates chunks for a world. Run it or cancel it on any thread, even after its
    /// world has been disposed.
    /// </summary>
    public readonly struct SwardTask
    {
        // A task stores a number instead of its pointer, so that copies of it cannot free it twice.
        private static readonly Dictionary<long, IntPtr> Waiting = new Dictionary<long, IntPtr>(64);
        private static readonly List<Action<SwardTask>> JobSystems = new List<Action<SwardTask>>();
        private static readonly SpawnFn Callback = OnSpawn;
        private static long lastNumber;

        [ThreadStatic]
        private static ExceptionDispatchInfo? thrown;

        private readonly long number;

        private SwardTask(long own)
        {
            number = own;
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void SpawnFn(IntPtr task, IntPtr context);

        /// <summary>Generates chunks until no more are queued. Calling it again does nothing.</summary>
        public void Run()
        {
            IntPtr task = Take();
            if (task != IntPtr.Zero)
            {
                SwardException.Check(Native.sward_task_run(task));
            }
        }

        /// <summary>Frees the task without running it.</summary>
        public void Cancel() => Native.sward_task_cancel(Take());

        internal static (IntPtr Spawn, IntPtr Context) Register(Action<SwardTask> spawn)
        {
            lock (Waiting)
            {
                if (!JobSystems.Contains(spawn))
                {
                    JobSystems.Add(spawn);
                }
                return (Marshal.GetFunctionPointerForDelegate(Callback), (IntPtr)JobSystems.IndexOf(spawn));
            }
        }

        internal static void RethrowFromJobSystem()
        {
            ExceptionDispatchInfo? pending = thrown;
            thrown = null;
            pending?.Throw();
        }

        [MonoPInvokeCallback(typeof(SpawnFn))]
        private static void OnSpawn(IntPtr native, IntPtr context)
        {
            SwardTask task;
            Action<SwardTask> spawn;
            lock (Waiting)
            {
                task = new SwardTask(++lastNumber);
                Waiting.Add(task.number, native);
                spawn = JobSystems[context.ToInt32()];
            }
            try
            {
                spawn(task);
            }
            catch (Exception exception)
            {
                // An exception must not unwind through native code, so it is rethrown after the call.
                task.Cancel();
                thrown = ExceptionDispatchInfo.Capture(exception);
            }
        }

        private IntPtr Take()
        {
            lock (Waiting)
            {
                return Waiting.Remove(number, out IntPtr task) ? task : IntPtr.Zero;
            }
        }

        /// <summary>AOT compilers, such as IL2CPP, need an attribute with this name on a callback.</summary>
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type signature)
            {
                Signature = signature;
            }

            public Type Signature { get; }
        }
    }
}
