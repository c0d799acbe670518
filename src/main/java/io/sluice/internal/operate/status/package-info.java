/** Reports the state of each process, and what its runs have done. */
package io.sluice.internal.operate.status;
