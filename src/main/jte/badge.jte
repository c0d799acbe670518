@param String status
<span class="badge ${Ui.tone(status)}">${status}</span>
