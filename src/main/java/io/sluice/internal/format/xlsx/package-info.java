/** Reads Excel workbooks in bounded memory, with their dates, formulas and merged cells. */
package io.sluice.internal.format.xlsx;
