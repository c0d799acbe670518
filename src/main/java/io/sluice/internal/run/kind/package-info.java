/** What a kind of process has to supply, and the processes of a home once they are ready to run. */
package io.sluice.internal.run.kind;
