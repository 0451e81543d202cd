# usage: sample.sh STEM --epoch N
# Writes about two thirds of the training pairs, other ones for each N, to STEM.{digits,words}.
set -e
mkdir -p "$(dirname "$1")"
for side in digits words; do
  awk -v seed="$3" 'BEGIN { srand(seed) } rand() < 2 / 3' <"$(dirname "$0")/train.$side" >"$1.$side"
done
