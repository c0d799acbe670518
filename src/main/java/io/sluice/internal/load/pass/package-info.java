/**
 * The passes of a load: chunk by chunk, surveying, all in one transaction, and several small files
 * at once.
 */
package io.sluice.internal.load.pass;
