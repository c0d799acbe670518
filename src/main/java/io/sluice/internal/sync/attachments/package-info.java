/**
 * Downloads the files of merged documents, makes the variants of images, and works out their rows.
 */
package io.sluice.internal.sync.attachments;
