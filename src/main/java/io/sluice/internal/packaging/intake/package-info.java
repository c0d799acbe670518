/** Records the messages of files and senders in the queue, each only once. */
package io.sluice.internal.packaging.intake;
