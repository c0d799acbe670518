/**
 * Everything that an operator can ask of Sluice and do to it. The command line and the console are
 * both built on this package and those below it.
 */
package io.sluice.internal.operate;
