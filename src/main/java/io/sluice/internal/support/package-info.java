/** Small tools that know nothing of processes or databases: threads, files, digests and masking. */
package io.sluice.internal.support;
