/**
 * Evaluates simple SQL expressions without the database. It covers only what has the same answer in
 * every database, and leaves any other expression, and any row in doubt, to the database.
 */
package io.sluice.internal.rule.expression;
