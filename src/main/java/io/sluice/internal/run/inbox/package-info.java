/**
 * The inbox folder: which files are ready, ok files and markers, and moving finished files to the
 * archive.
 */
package io.sluice.internal.run.inbox;
