import {Session} from 'node:inspector';
import {performance} from 'node:perf_hooks';
import {getHeapStatistics} from 'node:v8';

const WORTH_FREEING_BYTES = 16 * 1024 * 1024;
const QUIET_UTILIZATION = 0.1;

/**
 * Returns a function to call now and then, which hands back the memory of a burst of work once it is over.
 * V8 collects when a process allocates, which a quiet daemon hardly does.
 */
export function memoryTrimmer(): () => void {
  const heapBytes = () => getHeapStatistics().total_physical_size;
  let bytesAtRest = heapBytes();
  let lastCall = performance.eventLoopUtilization();

  return () => {
    const {utilization} = performance.eventLoopUtilization(lastCall);
    lastCall = performance.eventLoopUtilization();
    if (utilization > QUIET_UTILIZATION || heapBytes() < bytesAtRest + WORTH_FREEING_BYTES) return;

    // Unlike `gc()`, this also shrinks the heap. The session is within the process, and opens no port.
    const session = new Session();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () => {
      bytesAtRest = heapBytes();
      setImmediate(() => session.disconnect());
    });
  };
}
