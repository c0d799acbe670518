/**
 * The client of the HCL Domino REST API: login, queries, streaming of documents and files, and the
 * schema of a form. It knows nothing of SQL.
 */
package io.sluice.internal.sync.domino;
