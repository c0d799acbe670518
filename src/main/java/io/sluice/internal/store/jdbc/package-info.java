/** Plain JDBC for any database: addresses, statements, and the values in parameters and results. */
package io.sluice.internal.store.jdbc;
