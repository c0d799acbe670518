/** Decides which process works next on this node, and notices a worker that is stuck. */
package io.sluice.internal.run.scheduler;
