/** Lists deliveries and traces rows, and says how their undoing is shown. */
package io.sluice.internal.operate.deliveries;
