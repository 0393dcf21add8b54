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
        /// Has the host's job system grow chunks, in place of threads of Sward's own. The callback
        /// arranges for a task to run soon, and must not call into its world. It is kept for good.
        /// </summary>
        public void UseJobSystem(Action<SwardTask> spawn)
        {
            (Spawn, SpawnContext) = SwardTask.Register(spawn ?? throw new ArgumentNullException(nameof(spawn)));
        }
    }

    /// <summary>A turn at a world's work, for any thread: even after its world is gone.</summary>
    public readonly struct SwardTask
    {
        // Tasks go by numbers, so that a copy of one cannot free it twice.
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

        /// <summary>Grows chunks until none is waiting. A second time it does nothing.</summary>
        public void Run()
        {
            IntPtr task = Take();
            if (task != IntPtr.Zero)
            {
                SwardException.Check(Native.sward_task_run(task));
            }
        }

        /// <summary>Frees it without running it.</summary>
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
                spawn = JobSystems[(int)context];
            }
            try
            {
                spawn(task);
            }
            catch (Exception exception)
            {
                // It may not unwind through the library, so it waits until the call is back.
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

        /// <summary>Compilers that work ahead of time look for an attribute of this name.</summary>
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
