@param Ui ui
<input type="hidden" name="csrf" value="${ui.proof()}"><input type="hidden" name="back" value="${ui.here()}">
