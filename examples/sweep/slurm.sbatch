#!/bin/bash
# sbatch slurm.sbatch SWEEP.toml, from a folder that all nodes share.
# If the time runs out, submit it again: finished members are kept, and the others go on from
# their checkpoints.
#SBATCH --job-name=nivis-sweep
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --cpus-per-task=32
#SBATCH --mem=0
#SBATCH --time=04:00:00
# Five minutes before the limit, every member saves itself and stops.
#SBATCH --signal=USR1@300

# One rank a node runs as many members at once as the node's cores and memory allow.
# `srun --mpi=list` shows whether your site calls pmix something else.
srun --mpi=pmix --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  nivis sweep "$1" --resume --threads "$SLURM_CPUS_PER_TASK"
