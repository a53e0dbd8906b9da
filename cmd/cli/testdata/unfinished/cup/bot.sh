read -r way <../common/way || way=up
while read -r line; do case $line in
*'"type":"start"'*) sleep 0.1; echo '{"type":"ready"}' ;;
*'"turn"'*) tick=${line#*'"tick":'}; echo "{\"tick\":${tick%%,*},\"action\":{\"dir\":\"$way\"}}" ;;
esac; done
