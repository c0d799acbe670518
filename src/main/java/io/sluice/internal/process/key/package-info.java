/**
 * Declares the keys of process files and the settings. Readers, the JSON Schema for editors and the
 * check of the manual all use these declarations.
 */
package io.sluice.internal.process.key;
