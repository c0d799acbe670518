/**
 * What differs between databases, as interfaces whose defaults are standard SQL. {@code Dialect} is
 * what a target table needs, and {@code StoreDialect} adds what Sluice's own tables need.
 */
package io.sluice.internal.store.dialect;
