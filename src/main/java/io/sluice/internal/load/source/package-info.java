/** Stages the files and query results of a load, and reads them as rows. */
package io.sluice.internal.load.source;
