/** Describes tables and columns, both as processes declare them and as the database has them. */
package io.sluice.internal.store.metadata;
