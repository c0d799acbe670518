/** Lists, fixes, retries, discards, exports and imports the held records of any kind. */
package io.sluice.internal.operate.records;
